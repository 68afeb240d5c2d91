/* The backtracker on the CPU: a thread is a worker, or has one word of a domain at a time. */
#include "engine/match/search/searches.h"
#include "engine/runtime/cpu/thread_pool.h"

#include <sched.h>
#include <time.h>

#include "engine/match/search/work_sharing.h"
#include "engine/runtime/cpu/tasks.h"
#include "prims/best_popcount.h"
#include "prims/timer.h"

enum { WORDS_PER_THREAD = 64, YIELDS_BEFORE_SLEEPING = 1000 };

search_budget cpu_search_budget(const gmine_graph *graph)
{
    return (search_budget){.workers = context_threads(graph->context),
                           .steps_per_turn = 128,
                           .first_cache_slots = 1 << 9,
                           .most_cache_slots = 1 << 21};
}

ALWAYS_INLINE turn_outcome turn_of_body(backtracker *b)
{
    return b->plan->goal == GOAL_COUNT ? take_turn(b, GOAL_COUNT) : take_turn(b, GOAL_LIST);
}

WITH_BEST_POPCOUNT(turn_outcome, turn_of, (backtracker * b), (b))

static gmine_status serve_workers(task_claim *claim, void *job)
{
    const search_plan *plan = job;
    for (uint64_t worker = 0; next_task(claim, &worker);) {
        backtracker b = enter_search(plan, worker);
        unsigned waits = 0;
        for (turn_outcome turn = TURN_WORKED; turn != TURN_LEFT && !poll_tasks(claim);) {
            if (claim->reports && plan->pause_time > 0 && seconds_now() > plan->pause_time) {
                SHARED_STORE(plan->control->pauses, 1);
            }
            turn = turn_of(&b);
            waits = turn == TURN_WAITED ? waits + 1 : 0;
            if (waits > YIELDS_BEFORE_SLEEPING) {
                nanosleep(&(struct timespec){.tv_nsec = 50000}, NULL);
            } else if (waits) {
                sched_yield();
            }
        }
    }
    return GMINE_OK;
}

gmine_status cpu_advance_search(const gmine_graph *graph, const search_plan *plan, work_unit work,
                                result_sink sink)
{
    (void)graph, (void)sink;
    search_plan own = *plan;
    return run_tasks(work, "searching", plan->worker_count, 1, serve_workers, &own);
}

ALWAYS_INLINE gmine_status search_words_body(task_claim *claim, void *round)
{
    search_frame frames[MAX_QUERY_SIZE] = {0};
    uint32_t images[MAX_QUERY_SIZE];
    word_search state = {.b = {.frames = frames, .images = images}};
    for (uint64_t word = 0; next_task(claim, &word);) {
        word_search_start(&state, round, word);
        while (word_search_step(&state) && !tasks_stopped(claim)) {
        }
    }
    return GMINE_OK;
}

WITH_BEST_POPCOUNT(gmine_status, search_words, (task_claim * claim, void *round), (claim, round))

typedef struct {
    const support_round *plan;
    result_sink sink;
} measuring;

static void measure_found(void *shared, uint64_t role)
{
    const measuring *job = shared;
    job->sink.counts[role] = domain_size(job->plan->bits.found, &job->plan->roles[role].range);
}

gmine_status cpu_search_supports(const gmine_graph *graph, const support_round *plan, work_unit work,
                                 result_sink sink)
{
    support_round round = *plan;
    RETURN_IF_FAILED(run_tasks(work, "finding frequent patterns", plan->word_count, WORDS_PER_THREAD,
                               search_words, &round));
    run_items(graph->context->pool, plan->role_count, plan->word_count > 1 << 14, measure_found,
              &(measuring){plan, sink});
    return GMINE_OK;
}
