#include "engine/runtime/passes/cpu_passes.h"

#include "engine/expand/sibling_pass.h"

enum { ROWS_PER_THREAD = 256 };

typedef struct {
    gmine_context *context;
    const sibling_plan *plan;
} sibling_job;

ALWAYS_INLINE task_size measure(const void *plan, uint64_t row)
{
    return measure_siblings(plan, row);
}

ALWAYS_INLINE void run(const void *plan, pass_group *group, uint64_t row, table_size size)
{
    count_siblings_of(plan, group, row, size);
}

static gmine_status worker(task_claim *claim, void *shared)
{
    const sibling_job *job = shared;
    pass_group group = group_of_thread(claim);
    return serve_pass(job->context, &group, job->plan, measure, run);
}

gmine_status cpu_count_sibling_pairs(const gmine_graph *graph, const sibling_plan *plan, work_unit work,
                                     result_sink sink)
{
    (void)sink;
    return run_tasks(work, "expanding", plan->row_count, ROWS_PER_THREAD, worker,
                     &(sibling_job){graph->context, plan});
}
