/* The pass of closed walks on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/graphlet/passes/closed_walks.h"

enum { ROOTS_PER_THREAD = 128 };

typedef struct {
    gmine_context *context;
    closed_walk_plan plan;
    count_total total;
} walk_job;

ALWAYS_INLINE task_size measure(const void *plan, uint64_t root)
{
    return measure_closed_walks(&((const closed_walk_plan *)plan)->graph, (uint32_t)root);
}

ALWAYS_INLINE void run(const void *plan, pass_group *group, uint64_t root, table_size size)
{
    count_closed_walks_at(plan, group, (uint32_t)root, size);
}

static gmine_status walk_worker(task_claim *claim, void *shared)
{
    walk_job *job = shared;
    pass_group group = group_of_thread(claim);
    gmine_status status = serve_pass(job->context, &group, &job->plan, measure, run);
    count_atomic_add(&job->total, group.totals[0]);
    return status;
}

gmine_status cpu_count_closed_walks(const gmine_graph *graph, const closed_walk_plan *plan, work_unit work,
                                    result_sink sink)
{
    walk_job job = {.context = graph->context, .plan = *plan};
    RETURN_IF_FAILED(
        run_tasks(work, closed_walk_stage, graph->facts.vertex_count, ROOTS_PER_THREAD, walk_worker, &job));
    sink_take_totals(sink, &job.total, 1);
    return GMINE_OK;
}
