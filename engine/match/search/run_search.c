#include "engine/match/search/run_search.h"

#include <float.h>

#include "engine/graph/placement.h"
#include "engine/runtime/device_choice.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum {
    CACHE_GROWTH = 16,
    MOST_LISTED_VERTICES = 1 << 20,
    MOST_SCRATCH_BYTES = 1 << 30,
    SCRATCH_ALIGNMENT = 128
};

typedef struct {
    const gmine_graph *graph;
    const prepared_query *query;
    search_budget budget;
    work_unit work;
    search_roots roots; /* On the host. */
    search_plan plan;
    job_memory inputs, workers, cache;
    bool moves;
} running_search;

static gmine_status send_query(running_search *s)
{
    const prepared_query *query = s->query;
    search_plan *plan = &s->plan;
    plan->size = query->linked.query->size;
    plan->ordered = query->ordered;
    plan->graph = query->built.graph;
    plan->roles = query->roles;
    plan->candidates_of = query->candidates_of;
    plan->candidates = query->candidates;
    plan->links = query->linked.links;
    RETURN_IF_FAILED(mirror_candidates(&s->inputs, s->work, &plan->graph));
    const job_array arrays[] = {JOB_ARRAY(plan->roles, plan->size),
                                JOB_ARRAY(plan->candidates_of, plan->size),
                                JOB_ARRAY(plan->candidates, query->candidate_count),
                                JOB_ARRAY(plan->links, query->linked.link_starts[plan->size])};
    for (size_t i = 0; i < ARRAY_LENGTH(arrays); i++) {
        RETURN_IF_FAILED(job_memory_mirror(&s->workers, s->work, arrays[i], false));
    }
    plan->roots = s->roots;
    return s->roots.pin_count
               ? job_memory_mirror(
                     &s->workers, s->work,
                     JOB_ARRAY(plan->roots.images, (uint64_t)s->roots.count * s->roots.pin_count), false)
               : GMINE_OK;
}

static const uint64_t bytes_per_slot = (1 + WORDS_PER_SLOT) * sizeof(uint64_t);

/* It has room for every worker, so that a launch gets somewhere. */
static uint32_t cache_slots(const running_search *s, uint64_t wanted)
{
    uint64_t most = min_u64(s->budget.most_cache_slots, job_bytes_left(s->graph) / 4 / bytes_per_slot);
    uint64_t least = 2 * (uint64_t)s->plan.worker_count * ROOM_WORDS / WORDS_PER_SLOT;
    return 1U << bit_width(max_u64(min_u64(wanted, most), least) / 2);
}

/* As many as a quarter of the free memory serves. */
static gmine_status hire_workers(running_search *s, uint64_t rows_wanted)
{
    search_plan *plan = &s->plan;
    uint64_t leaf_states = min_u64(MAX_LEAF_STATES, (uint64_t)1 << min_u32(plan->size, 32));
    plan->steps_per_turn = s->budget.steps_per_turn;
    plan->terms_each = plan->goal == GOAL_COUNT ? 2 * plan->size : 1;
    plan->trail_offset = leaf_states * sizeof(count128);
    plan->arena_offset = plan->trail_offset + s->query->trail_length * sizeof(replaced_set);
    plan->scratch_bytes =
        round_up(plan->arena_offset + s->query->arena_length * sizeof(uint32_t), SCRATCH_ALIGNMENT);
    uint64_t bytes_each =
        plan->scratch_bytes + sizeof(search_worker) + plan->terms_each * sizeof(shared_term);
    uint64_t bytes = job_bytes_left(s->graph) / 4;
    uint64_t affordable = (ON_GPU(s->graph) ? min_u64(bytes, MOST_SCRATCH_BYTES) : bytes) / bytes_each;
    uint64_t workers = plan->worker_count = (uint32_t)min_u64(s->budget.workers, max_u64(1, affordable));
    plan->row_limit =
        (uint32_t)min_u64(rows_wanted, max_u64(1, min_u64(MOST_LISTED_VERTICES, bytes / 16) / plan->size));
    plan->cache.slot_count = plan->goal == GOAL_COUNT ? cache_slots(s, s->budget.first_cache_slots) : 0;
    const job_array arrays[] = {
        JOB_ARRAY(plan->control, 1),
        JOB_ARRAY(plan->roots.results, plan->roots.count),
        JOB_ARRAY(plan->workers, workers),
        JOB_ARRAY(plan->idle_workers, divide_up(workers, 32)),
        JOB_ARRAY(plan->terms, workers * plan->terms_each),
        JOB_ARRAY(plan->cache.slots, plan->cache.slot_count),
        JOB_ARRAY(plan->cache.words, (uint64_t)WORDS_PER_SLOT * plan->cache.slot_count),
        JOB_ARRAY(plan->rows, (plan->row_limit + workers) * plan->size),
        JOB_ARRAY(plan->scratch, workers * plan->scratch_bytes)};
    /* Most of the scratch is never used. On the host, pages that are left alone cost nothing. */
    size_t count = ARRAY_LENGTH(arrays) - !ON_GPU(s->graph);
    RETURN_IF_FAILED(job_memory_allocate(&s->workers, s->work, arrays, count));
    return count < ARRAY_LENGTH(arrays) ? job_memory_reserve(&s->workers, arrays[count]) : GMINE_OK;
}

/* A cache cannot forget one count, so a full one is replaced by a larger, or by an empty one. */
static gmine_status renew_cache(running_search *s)
{
    count_cache *cache = &s->plan.cache;
    uint32_t count = cache_slots(s, (uint64_t)CACHE_GROWTH * cache->slot_count);
    uint64_t words = (uint64_t)WORDS_PER_SLOT * max_u32(count, cache->slot_count);
    if (count <= cache->slot_count) {
        RETURN_IF_FAILED(job_clear(s->graph, cache->slots, cache->slot_count * sizeof *cache->slots));
        return job_clear(s->graph, cache->words, words * sizeof *cache->words);
    }
    job_memory_free(&s->cache);
    cache->slot_count = count;
    RETURN_IF_FAILED(job_memory_allocate(&s->cache, s->work, &JOB_ARRAY(cache->slots, count), 1));
    RETURN_IF_FAILED(job_memory_reserve(&s->cache, JOB_ARRAY(cache->words, words)));
    return ON_GPU(s->graph) ? job_clear(s->graph, cache->words, words * sizeof *cache->words) : GMINE_OK;
}

static gmine_status pass_rows(const running_search *s, uint64_t row_count, uint32_t *rows, result_sink sink)
{
    uint64_t vertices = row_count * s->plan.size;
    RETURN_IF_FAILED(job_to_host(s->graph, rows, s->plan.rows, vertices * sizeof *rows));
    for (uint64_t i = 0; i < vertices; i++) {
        rows[i] = s->query->built.origins[rows[i]];
    }
    return sink.take_embeddings(sink.state, rows, row_count);
}

static const time_estimate long_work = {DBL_MAX, 0};

/* Rows that have gone out cannot be taken back. */
static gmine_status consider_moving(running_search *s, bool has_listed)
{
    bool is_due = s->plan.pause_time > 0 && seconds_now() > s->plan.pause_time;
    s->plan.pause_time = is_due || has_listed ? 0 : s->plan.pause_time;
    return is_due && !has_listed
               ? start_gpu_if_wanted(s->work.context, &s->graph->placement->settings, long_work, &s->moves)
               : GMINE_OK;
}

static gmine_status run_launches(running_search *s, result_sink sink)
{
    search_plan *plan = &s->plan;
    search_control control = {0};
    uint32_t *rows = NULL;
    gmine_status status = GMINE_OK;
    s->inputs.graph = s->workers.graph = s->cache.graph = s->graph;
    TRY(send_query(s));
    TRY(hire_workers(s, sink.embeddings_wanted));
    TRY(plan->goal == GOAL_COUNT
            ? GMINE_OK
            : HOST_ALLOCATE(s->work.context, rows,
                            ((uint64_t)plan->row_limit + plan->worker_count) * plan->size));
    while (control.finished_roots < plan->roots.count && !s->moves) {
        TRY(advance_search(s->graph, plan, s->work, sink));
        TRY(job_to_host(s->graph, &control, plan->control, sizeof control));
        TRY(rows && control.row_count ? pass_rows(s, control.row_count, rows, sink) : GMINE_OK);
        if (control.finished_roots < plan->roots.count) {
            TRY(consider_moving(s, control.row_count != 0));
            bool is_full =
                plan->goal == GOAL_COUNT && control.cache_words >= WORDS_PER_SLOT * plan->cache.slot_count;
            TRY(is_full ? renew_cache(s) : GMINE_OK);
            search_control next = {.claimed_roots = control.claimed_roots,
                                   .finished_roots = control.finished_roots,
                                   .cache_words = is_full ? 0 : control.cache_words};
            TRY(job_from_host(s->graph, s->work, plan->control, &next, sizeof next));
        }
    }
    TRY(sink.counts
            ? job_to_host(s->graph, sink.counts, plan->roots.results, plan->roots.count * sizeof *sink.counts)
            : GMINE_OK);
done:
    host_free(rows);
    job_memory_free(&s->cache);
    job_memory_free(&s->workers);
    job_memory_free(&s->inputs);
    return status;
}

static gmine_status run_search(running_search *s, result_sink sink)
{
    /* A search cannot tell how much of it is left. */
    s->work = work_step(s->work, 0, 0, 1);
    s->plan.pause_time = ON_GPU(s->graph) ? 0 : seconds_now() + search_seconds_before_a_gpu;
    RETURN_IF_FAILED(run_launches(s, sink));
    if (!s->moves) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(graph_place(s->graph, long_work, s->work));
    *s = (running_search){s->graph, s->query, search_budget_of(s->graph),
                          s->work,  s->roots, .plan = {.goal = s->plan.goal, .modulus = s->plan.modulus}};
    return run_launches(s, sink);
}

gmine_status search_count(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                          uint64_t modulus, work_unit work, count128 *count)
{
    *count = 0;
    return query->is_absent ? GMINE_OK
                            : search_from_roots(graph, query, budget, modulus,
                                                (search_roots){.count = 1, .results = count}, work);
}

gmine_status search_from_roots(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                               uint64_t modulus, search_roots roots, work_unit work)
{
    running_search s = {graph, query, budget, work, roots, .plan = {.goal = GOAL_COUNT, .modulus = modulus}};
    return run_search(&s, count_sink(roots.results));
}

gmine_status search_list(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                         work_unit work, result_sink sink)
{
    running_search s = {graph, query, budget, work, {.count = 1}, .plan.goal = GOAL_LIST};
    return query->is_absent ? GMINE_OK : run_search(&s, sink);
}
