/* The passes and the steps of streamed formulas on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/graphlet/streamed/column_steps.h"
#include "engine/graphlet/streamed/link_steps.h"
#include "engine/graphlet/streamed/wedges/wedge_passes.h"

enum { ROOTS_PER_THREAD = 512, ITEMS_PER_THREAD = 1024 };

typedef struct {
    gmine_context *context;
    const void *plan;
    count_total *total;
} streamed_job;

ALWAYS_INLINE task_size measure(const void *plan, uint64_t root)
{
    return measure_wedges(((const wedge_plan *)plan)->pass, plan, (uint32_t)root);
}

ALWAYS_INLINE void run(const void *plan, pass_group *group, uint64_t root, table_size size)
{
    run_wedges(((const wedge_plan *)plan)->pass, plan, group, (uint32_t)root, size);
}

static gmine_status wedge_worker(task_claim *claim, void *shared)
{
    const streamed_job *job = shared;
    pass_group group = group_of_thread(claim);
    gmine_status status = serve_pass(job->context, &group, job->plan, measure, run);
    for (unsigned i = 0; i < GROUP_TOTALS; i++) {
        count_atomic_add(job->total + i, group.totals[i]);
    }
    return status;
}

gmine_status cpu_run_wedge_pass(const gmine_graph *graph, const wedge_plan *plan, work_unit work,
                                result_sink sink)
{
    count_total totals[GROUP_TOTALS] = {0};
    RETURN_IF_FAILED(run_tasks_between(work, wedge_stage(plan), plan->roots.first[BY_VERTEX],
                                       plan->roots.end[BY_VERTEX], ROOTS_PER_THREAD, wedge_worker,
                                       &(streamed_job){graph->context, plan, totals}));
    sink_take_totals(sink, totals, GROUP_TOTALS);
    return GMINE_OK;
}

static void take_items(const void *shared, uint64_t first, uint64_t end)
{
    const streamed_job *job = shared;
    count128 total = 0;
    for (uint64_t item = first; item < end; item++) {
        take_column_step(job->plan, item, &total);
    }
    count_atomic_add(job->total, total);
}

gmine_status cpu_run_column_step(const gmine_graph *graph, const column_step_plan *plan, work_unit work,
                                 result_sink sink)
{
    count_total total = {0};
    RETURN_IF_FAILED(run_steps(work, "summing over edges", plan->item_count, ITEMS_PER_THREAD, take_items,
                               &(streamed_job){graph->context, plan, &total}));
    sink_take_totals(sink, &total, 1);
    return GMINE_OK;
}

static void take_arcs(const void *plan, uint64_t first, uint64_t end)
{
    for (uint64_t item = first; item < end; item++) {
        take_link_step(plan, item);
    }
}

gmine_status cpu_run_link_step(const gmine_graph *graph, const link_step_plan *plan, work_unit work,
                               result_sink sink)
{
    (void)graph, (void)sink;
    return run_steps(work, pass_stage(PASS_COMMON_NEIGHBOURS), plan->columns.range.arc_count,
                     ITEMS_PER_THREAD, take_arcs, plan);
}
