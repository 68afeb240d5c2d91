/* The typed passes on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/typed/passes/passes.h"

typedef struct {
    gmine_context *context;
    const typed_plan *plan;
} typed_job;

ALWAYS_INLINE task_size measure(const void *plan, uint64_t number)
{
    return measure_typed_task(((const typed_plan *)plan)->pass, plan, number);
}

ALWAYS_INLINE void run(const void *plan, pass_group *group, uint64_t number, table_size size)
{
    run_typed_task(((const typed_plan *)plan)->pass, plan, group, number, size);
}

ALWAYS_INLINE gmine_status pass_worker_body(task_claim *claim, void *shared)
{
    const typed_job *job = shared;
    /* No count can be written over a copy, so its fields stay in registers. */
    const typed_plan plan = *job->plan;
    pass_group group = group_of_thread(claim);
    return serve_pass(job->context, &group, &plan, measure, run);
}

WITH_BEST_POPCOUNT(gmine_status, pass_worker, (task_claim * claim, void *job), (claim, job))

gmine_status cpu_run_typed_pass(const gmine_graph *graph, const typed_plan *plan, work_unit work,
                                result_sink sink)
{
    (void)sink;
    uint64_t tasks_per_thread = plan->packing.size < 5 ? 512 : 16;
    return run_tasks_between(work, typed_stage(plan), plan->first_task, plan->end_task, tasks_per_thread,
                             pass_worker, &(typed_job){graph->context, plan});
}
