/* Runs the graphlet passes with one thread to a task, and scratch that grows as its tasks need. */
#include "engine/graphlet/cpu/pass_group.h"

#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/host_memory.h"

enum { TASKS_PER_THREAD = 64, ITEMS_PER_TASK = 256, TASKS_OF_ITEMS_PER_THREAD = 4 };

typedef struct {
    gmine_context *context;
    const graphlet_columns *columns;
    graphlet_pass pass;
    graphlet_step step;
    uint64_t item_count;
} graphlet_job;

/* A small graph's passes are over before a second thread would have woken. */
static uint64_t tasks_per_thread(const graph_facts *facts, uint64_t task_count, uint64_t usual)
{
    enum { FEW_VERTICES = 1 << 10, FEW_WEDGES = 1 << 14 };
    bool small = facts->vertex_count <= FEW_VERTICES && facts->edge_count * facts->max_degree <= FEW_WEDGES;
    return small ? task_count : usual;
}

/* A table is faster with spare slots. */
static gmine_status reserve(gmine_context *context, pass_group *group, uint64_t bytes)
{
    if (group->memory && 2 * bytes <= group->bytes) {
        return GMINE_OK;
    }
    host_free(group->memory);
    group->bytes = 3 * bytes;
    return HOST_ALLOCATE(context, group->memory, group->bytes / sizeof *group->memory);
}

ALWAYS_INLINE gmine_status run_group_body(task_claim *claim, const graphlet_job *job)
{
    const graphlet_columns *columns = job->columns;
    pass_group group = {.claim = claim};
    gmine_status status = GMINE_OK;
    for (uint64_t task = 0; !group.stopped && next_root(claim, &task);) {
        task_size size = measure_task(job->pass, columns, task);
        if (size.steps) {
            TRY(reserve(job->context, &group, size.bytes));
            run_task(job->pass, columns, &group, task, size.table);
        }
    }
    for (unsigned i = 0; i < GROUP_TOTALS; i++) {
        count_atomic_add(pass_totals(job->pass, columns) + i, group.totals[i]);
    }
done:
    host_free(group.memory);
    return status;
}

WITH_BEST_POPCOUNT(gmine_status, run_group, (task_claim * claim, const graphlet_job *job), (claim, job))

static gmine_status pass_worker(task_claim *claim, void *job)
{
    return run_group(claim, job);
}

gmine_status cpu_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                          const graphlet_columns *columns)
{
    graphlet_job job = {.context = graph->context, .columns = columns, .pass = pass};
    uint64_t tasks = pass_task_count(pass, &columns->graph);
    return run_tasks(work, pass_stage(pass), tasks, tasks_per_thread(&graph->facts, tasks, TASKS_PER_THREAD),
                     pass_worker, &job);
}

static gmine_status step_worker(task_claim *claim, void *shared)
{
    const graphlet_job *job = shared;
    for (uint64_t task = 0; next_task(claim, &task) && !poll_tasks(claim);) {
        uint64_t end = min_u64((task + 1) * ITEMS_PER_TASK, job->item_count);
        for (uint64_t item = task * ITEMS_PER_TASK; item < end; item++) {
            take_step(job->step, job->columns, item);
        }
    }
    return GMINE_OK;
}

gmine_status cpu_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                          const graphlet_columns *columns)
{
    graphlet_job job = {.columns = columns, .step = plan.step, .item_count = plan.item_count};
    uint64_t tasks = divide_up(plan.item_count, ITEMS_PER_TASK);
    return run_tasks(work, "summing over edges", tasks,
                     tasks_per_thread(&graph->facts, tasks, TASKS_OF_ITEMS_PER_THREAD), step_worker, &job);
}
