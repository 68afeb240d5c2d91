#include "engine/match/cpu/backtracking.h"

#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"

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

/* Returns how many pass, and keeps as many as fit in `kept` unless that is NULL. */
ALWAYS_INLINE uint32_t filter_candidates(backtracker *search, candidate_rule rule, uint32_t *kept)
{
    const plan_inputs *in = &search->in;
    const partial_match *match = &search->match;
    candidate_list list = list_candidates(in, match, &rule);
    if (!list.tests && !kept) {
        return list.length;
    }
    note_work(search, list.length);
    const hub_bitmap hubs = in->hubs;
    const hub_tests tests = hub_tests_of(match, hubs.first_vertex, list.tests);
    const uint32_t capacity = kept ? in->set_capacity : 0;
    uint32_t size = 0;
    uint32_t i = 0;
    for (; i < list.length && !(tests.apply && list.items[i] >= hubs.first_vertex); i++) {
        if (size < capacity) {
            kept[size] = list.items[i];
        }
        size += passes_tests(in, match, &rule, list.tests, list.items[i]);
    }
    for (; i < list.length; i++) {
        uint32_t item = list.items[i];
        if (size < capacity) {
            kept[size] = item;
        }
        size += hub_bit(&hubs, tests.newer, item) &
                (tests.older == tests.newer ? 1 : hub_bit(&hubs, tests.older, item));
    }
    return size;
}

static uint32_t count_candidates(backtracker *search, const candidate_rule *rule)
{
    return filter_candidates(search, *rule, NULL) - placed_candidates(&search->in, &search->match, rule);
}

/* Returns the set's size. */
static uint32_t store_set(backtracker *search, unsigned index)
{
    const partial_match *match = &search->match;
    uint32_t size =
        filter_candidates(search, match->plan->sets[index].rule, set_items(&search->in, match, index));
    record_set(&search->in, match, index, 0, size);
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
        uint32_t size = set->kind == SET_STORED ? store_set(search, lowest_one(left))
                                                : count_candidates(search, &set->rule);
        weight = times_choices(weight, set, size);
    }
    if (level + 1 == plan->step_count) {
        search->sum = count_add(search->sum, weight);
        if (search->on_match) {
            search->on_match(search, weight);
        }
    } else if (weight && level + 2 == plan->step_count && plan->counts_last_step && !search->on_match) {
        uint32_t count = count_candidates(search, &plan->steps[level + 1]);
        search->sum = count_add(search->sum, count ? count_multiply(weight, count) : 0);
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
