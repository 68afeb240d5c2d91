/* The steps of streamed cliques on the CPU. */
#include "engine/clique/streamed/range_steps.h"

#include "engine/runtime/passes/cpu_passes.h"

enum { EDGES_PER_THREAD = 1024 };

typedef struct {
    const clique_step_plan *plan;
    count_total *totals;
} step_job;

ALWAYS_INLINE uint64_t take_some_body(const step_job *job, uint64_t first, uint64_t end)
{
    count128 sums[SMALL_CLIQUE_COUNTS] = {0};
    for (uint64_t item = first; item < end; item++) {
        take_clique_step(job->plan, item, sums);
    }
    for (unsigned i = 0; i < SMALL_CLIQUE_COUNTS; i++) {
        count_atomic_add(job->totals + i, sums[i]);
    }
    return end;
}

WITH_BEST_POPCOUNT(uint64_t, take_some, (const step_job *job, uint64_t first, uint64_t end),
                   (job, first, end))

static void take_items(const void *job, uint64_t first, uint64_t end)
{
    (void)take_some(job, first, end);
}

gmine_status cpu_run_clique_step(const gmine_graph *graph, const clique_step_plan *plan, work_unit work,
                                 result_sink sink)
{
    (void)graph;
    count_total totals[SMALL_CLIQUE_COUNTS] = {0};
    RETURN_IF_FAILED(run_steps(work, "counting triangles", clique_step_items(plan), EDGES_PER_THREAD,
                               take_items, &(step_job){plan, totals}));
    sink_take_totals(sink, totals, SMALL_CLIQUE_COUNTS);
    return GMINE_OK;
}
