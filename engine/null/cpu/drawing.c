/* A thread draws one null graph at a time. */
#include "engine/null/drawing.h"

#include <string.h>

#include "engine/runtime/cpu/tasks.h"
#include "prims/best_popcount.h"

/* The links of many steps are fetched together. */
enum { STEPS_AT_ONCE = 32, MOST_CACHED_LINKS = 1 << 14 };

/* Returns whether the graph has changed. */
ALWAYS_INLINE bool try_swap(const null_model *model, const link_set *set, link_swap *swap, unsigned count)
{
    judge_swap(model, set, swap, count);
    if (!swap->is_allowed) {
        return false;
    }
    make_swap(set, swap, count);
    return swap->is_new;
}

/* An earlier step may still change these links, which only wastes a fetch. */
ALWAYS_INLINE void fetch_buckets(const null_model *model, const link_set *set, const proposed_swap *proposed)
{
    packed_edge links[MOST_MOVED];
    read_links(model, set, proposed, links);
    unsigned count = proposed->count == 2 ? 2 : MOST_MOVED;
    for (unsigned i = 0; i < MOST_MOVED; i++) {
        fetch_bucket(set, key_of_link(set, with_next_end(links, min_u32(i, count - 1), count)));
    }
}

static void clear_table(const link_set *set)
{
    memset(set->buckets, 0, set->bucket_count * sizeof *set->buckets);
}

ALWAYS_INLINE void renew_table(const link_set *set, task_claim *claim)
{
    clear_table(set);
    for (uint64_t first = 0; first < set->link_count && !tasks_stopped(claim); first += STEPS_AT_ONCE) {
        link_key keys[STEPS_AT_ONCE];
        uint64_t count = min_u64(set->link_count - first, STEPS_AT_ONCE);
        for (uint64_t i = 0; i < count; i++) {
            keys[i] = key_of_link(set, set->links[first + i]);
            fetch_bucket(set, keys[i]);
        }
        for (uint64_t i = 0; i < count; i++) {
            enter_link(set, first + i, keys[i]);
        }
    }
}

/* Returns how many have changed the graph. */
ALWAYS_INLINE uint64_t take_steps(const null_model *model, const link_set *set, uint64_t start,
                                  uint64_t first, uint64_t count)
{
    proposed_swap proposed[STEPS_AT_ONCE];
    for (uint64_t i = 0; i < count; i++) {
        proposed[i] = propose_swap(model, start, first + i);
        for (unsigned j = 0; j < MOST_MOVED; j++) {
            __builtin_prefetch(&set->links[proposed[i].places[j]]);
        }
    }
    for (uint64_t i = 0; model->count > MOST_CACHED_LINKS && i < count; i++) {
        fetch_buckets(model, set, &proposed[i]);
    }
    uint64_t changes = 0;
    for (uint64_t i = 0; i < count; i++) {
        link_swap swap;
        swap.proposed = proposed[i];
        find_links(model, set, &swap);
        changes += swap.proposed.count == 2 ? try_swap(model, set, &swap, 2)
                                            : try_swap(model, set, &swap, MOST_MOVED);
    }
    return changes;
}

static uint64_t run_chain(const drawing_plan *plan, uint64_t sample, task_claim *claim, uint64_t *words)
{
    /* The compiler can tell that no store changes these copies. */
    const null_model model = plan->model;
    const link_set set = link_set_in(words, model.count, false);
    memcpy(set.links, model.links, model.count * sizeof *set.links);
    uint64_t changes = 0;
    uint64_t start = chain_start(plan->seed, sample);
    for (uint64_t step = 0, end = 0; step < steps_of_chain(&model) && !tasks_stopped(claim); step = end) {
        renew_table(&set, claim);
        for (end = end_of_stretch(&model, step); step < end && !tasks_stopped(claim); step += STEPS_AT_ONCE) {
            changes += take_steps(&model, &set, start, step, min_u64(end - step, STEPS_AT_ONCE));
        }
    }
    return changes;
}

static void place_links_anywhere(const drawing_plan *plan, uint64_t sample, task_claim *claim,
                                 const link_set *set)
{
    clear_table(set);
    random_draws draws = draws_of_sample(plan->seed, sample);
    for (uint64_t place = 0, step = 0; place < links_of_model(&plan->model) && !tasks_stopped(claim);
         step++) {
        packed_edge ends = propose_link(&plan->model, draws, step);
        if (is_free_pair(set, ends)) {
            put_link(set, place++, ends, key_of_link(set, ends));
        }
    }
}

typedef struct {
    gmine_context *context;
    const drawing_plan *plan;
} drawing;

static gmine_status draw_worker(task_claim *claim, void *shared)
{
    const drawing *d = shared;
    const drawing_plan *plan = d->plan;
    uint64_t *words = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(d->context, words, link_set_words(links_of_model(&plan->model))));
    link_set set = link_set_in(words, links_of_model(&plan->model), links_are_arcs(&plan->model));
    for (uint64_t index = 0; next_task(claim, &index);) {
        if (plan->model.kind == NULL_EDGES) {
            place_links_anywhere(plan, sample_of(plan, index), claim, &set);
        } else {
            atomic_add_u64(plan->changes, run_chain(plan, sample_of(plan, index), claim, words));
        }
        for (uint64_t row = 0; row < rows_of_model(&plan->model); row++) {
            write_row(plan, &set, index, row);
        }
    }
    host_free(words);
    return GMINE_OK;
}

gmine_status cpu_draw_graphs(const gmine_graph *graph, const drawing_plan *plan, work_unit work)
{
    return run_tasks(work, null_graph_stage, plan->count, 1, draw_worker, &(drawing){graph->context, plan});
}
