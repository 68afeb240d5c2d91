/* The graphlet passes on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/graphlet/cpu/solving.h"
#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"

enum { TASKS_PER_THREAD = 64, ITEMS_PER_THREAD = 1024 };

typedef struct {
    gmine_context *context;
    const graphlet_columns *columns;
    graphlet_pass pass;
    graphlet_step step;
} graphlet_job;

/* A small graph's passes are over before a second thread would have woken. */
static uint64_t per_thread(const graph_facts *facts, uint64_t count, uint64_t usual)
{
    enum { FEW_VERTICES = 1 << 10, FEW_WEDGES = 1 << 14 };
    bool small = facts->vertex_count <= FEW_VERTICES && facts->edge_count * facts->max_degree <= FEW_WEDGES;
    return small ? count : usual;
}

ALWAYS_INLINE task_size measure(const void *shared, uint64_t number)
{
    const graphlet_job *job = shared;
    return measure_task(job->pass, job->columns, number);
}

ALWAYS_INLINE void run(const void *shared, pass_group *group, uint64_t number, table_size size)
{
    const graphlet_job *job = shared;
    run_task(job->pass, job->columns, group, number, size);
}

ALWAYS_INLINE gmine_status pass_worker_body(task_claim *claim, void *shared)
{
    const graphlet_job *job = shared;
    pass_group group = group_of_thread(claim);
    gmine_status status = serve_pass(job->context, &group, job, measure, run);
    for (unsigned i = 0; i < GROUP_TOTALS; i++) {
        count_atomic_add(pass_totals(job->pass, job->columns) + i, group.totals[i]);
    }
    return status;
}

WITH_BEST_POPCOUNT(gmine_status, pass_worker, (task_claim * claim, void *job), (claim, job))

gmine_status cpu_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                          const graphlet_columns *columns)
{
    graphlet_job job = {.context = graph->context, .columns = columns, .pass = pass};
    uint64_t tasks = pass_task_count(pass, columns);
    uint64_t first = columns->range.first_arc;
    return run_tasks_between(work, pass_stage(pass), first, first + tasks,
                             per_thread(&graph->facts, tasks, TASKS_PER_THREAD), pass_worker, &job);
}

static void take_steps(const void *shared, uint64_t first, uint64_t end)
{
    const graphlet_job *job = shared;
    for (uint64_t item = first; item < end; item++) {
        take_step(job->step, job->columns, item);
    }
}

gmine_status cpu_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                          const graphlet_columns *columns)
{
    if (plan.step == STEP_SOLVE) {
        return solve_by_rows(work, columns);
    }
    return run_steps(work, "summing over edges", plan.item_count,
                     per_thread(&graph->facts, plan.item_count, ITEMS_PER_THREAD), take_steps,
                     &(graphlet_job){.columns = columns, .step = plan.step});
}
