#include "engine/match/cpu/backtracking.h"

#include "engine/runtime/host_memory.h"

enum { WORK_BETWEEN_POLLS = 1 << 14, HUBS_PER_THREAD = 1024 };

static gmine_status hub_worker(task_claim *claim, void *shared)
{
    const plan_inputs *in = shared;
    for (uint64_t hub = 0; next_task(claim, &hub);) {
        hub_bitmap_fill(&in->graph, &in->hubs, in->hubs.first_vertex + (uint32_t)hub, 0, 1);
    }
    return GMINE_OK;
}

gmine_status plan_inputs_prepare(const gmine_graph *graph, const plan_batch *batch, work_unit work,
                                 plan_inputs *in)
{
    uint32_t vertices = graph->facts.vertex_count;
    *in = (plan_inputs){
        .graph = *host_csr(graph),
        .hubs = hub_bitmap_of(vertices, batch->budget.hub_count, true, batch->plans->kind.directed),
        .set_capacity = batch->budget.set_capacity,
        .roots = work.roots};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, in->hubs.bits, hub_bitmap_words(&in->hubs)));
    return run_tasks(work, "matching", batch->budget.hub_count, HUBS_PER_THREAD, hub_worker, in);
}

gmine_status backtracker_start(gmine_context *context, const plan_inputs *in, task_claim *claim,
                               backtracker *search)
{
    *search = (backtracker){.in = *in, .match.cells = search->cells, .claim = claim};
    return HOST_ALLOCATE(context, search->match.stored, (uint64_t)MAX_STORED_SETS * in->set_capacity);
}

static void note_work(backtracker *search, uint32_t candidates)
{
    search->work_since_poll += 1 + min_u32(candidates, WORK_BETWEEN_POLLS);
    if (search->work_since_poll >= WORK_BETWEEN_POLLS) {
        search->work_since_poll = 0;
        search->stopped |= poll_tasks(search->claim);
        if (search->on_poll) {
            search->on_poll(search);
        }
    }
}

/* Returns the set's size. */
static uint32_t scan_set(backtracker *search, unsigned index)
{
    const plan_inputs *in = &search->in;
    const partial_match *match = &search->match;
    const plan_set *set = &match->plan->sets[index];
    candidate_rule rule = set->rule;
    candidate_list list = list_candidates(in, match, &rule);
    uint32_t size = 0;
    if (set->kind == SET_STORED) {
        uint32_t *items = set_items(in, match, index);
        for (uint32_t i = 0; i < list.length; i++) {
            if (size < in->set_capacity) {
                items[size] = list.items[i];
            }
            size += passes_tests(in, match, &rule, list.tests, list.items[i]);
        }
        record_set(in, match, index, 0, size);
    } else if (!list.tests) {
        return list.length;
    } else {
        for (uint32_t i = 0; i < list.length; i++) {
            size += passes_tests(in, match, &rule, list.tests, list.items[i]);
        }
    }
    note_work(search, list.length);
    return size;
}

static void extend(backtracker *search, unsigned level, count128 weight);

/* The level's vertex has just been placed. */
static inline void enter(backtracker *search, unsigned level, count128 weight)
{
    const match_plan *plan = search->match.plan;
    weight = times_lookups(&search->in, &search->match, level, weight);
    for (unsigned left = plan->scans_at[level]; left && weight; left &= left - 1) {
        const plan_set *set = &plan->sets[lowest_one(left)];
        uint32_t size = scan_set(search, lowest_one(left));
        if (set->kind != SET_STORED) {
            weight = times_choices(weight, set, size);
        } else if (!size) {
            return;
        }
    }
    if (level + 1 == plan->step_count) {
        search->sum = count_add(search->sum, weight);
        if (search->on_match) {
            search->on_match(search, weight);
        }
    } else if (weight) {
        extend(search, level + 1, weight);
    }
}

static void extend(backtracker *search, unsigned level, count128 weight)
{
    candidate_rule rule = search->match.plan->steps[level];
    candidate_list list = list_candidates(&search->in, &search->match, &rule);
    size_t stride = stride_of(&rule);
    note_work(search, list.length);
    for (uint32_t i = 0; i < list.length && !search->stopped; i++) {
        uint32_t candidate = list.items[i * stride];
        if (may_place(&search->in, &search->match, &rule, list.tests, candidate)) {
            *vertex_at(&search->match, level) = candidate;
            enter(search, level, weight);
        }
    }
}

count128 search_from_root(backtracker *search, const match_plan *plan, uint32_t root)
{
    search->sum = 0;
    if (!search->stopped && may_be_root(&search->in, plan, root)) {
        search->match.plan = plan;
        *vertex_at(&search->match, 0) = root;
        enter(search, 0, 1);
    }
    return search->sum;
}
