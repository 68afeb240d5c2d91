/* Runs the graphlet passes with one thread to a task, and scratch that grows as its tasks need. */
#include "engine/graphlet/cpu/pass_group.h"

#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/cpu/shared_arrays.h"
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

/* A table is faster with room to spare. */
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
    for (uint64_t task = 0; !group.stopped && next_task(claim, &task);) {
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

static gmine_status run_pass(gmine_graph *graph, const char *stage, graphlet_pass pass,
                             const graphlet_columns *columns)
{
    graphlet_job job = {.context = graph->context, .columns = columns, .pass = pass};
    uint64_t tasks = pass_task_count(pass, &columns->graph);
    return run_tasks(graph->context, stage, tasks, tasks_per_thread(&graph->facts, tasks, TASKS_PER_THREAD),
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

static gmine_status run_step(gmine_graph *graph, const char *stage, graphlet_step step, uint64_t item_count,
                             const graphlet_columns *columns)
{
    graphlet_job job = {.columns = columns, .step = step, .item_count = item_count};
    uint64_t tasks = divide_up(item_count, ITEMS_PER_TASK);
    return run_tasks(graph->context, stage, tasks,
                     tasks_per_thread(&graph->facts, tasks, TASKS_OF_ITEMS_PER_THREAD), step_worker, &job);
}

static csr_view view(const gmine_graph *graph)
{
    return graph->host;
}

static uint64_t bytes_left(const gmine_graph *graph)
{
    return host_bytes_left(graph->context);
}

static gmine_status allocate_zeroed(gmine_graph *graph, uint64_t bytes, void **block)
{
    *block = host_allocate(graph->context, bytes, 1);
    return *block ? touch_pages(graph->context, *block, bytes) : GMINE_ERROR_MEMORY;
}

static void release(gmine_graph *graph, void *block)
{
    (void)graph;
    host_free(block);
}

static gmine_status clear(gmine_graph *graph, void *block, uint64_t bytes)
{
    (void)graph;
    memset(block, 0, bytes);
    return GMINE_OK;
}

static gmine_status copy(gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    (void)graph;
    memcpy(target, source, bytes);
    return GMINE_OK;
}

static gmine_status exclusive_sums(gmine_graph *graph, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    running_sums(graph->context, values, count, sums);
    return GMINE_OK;
}

const graphlet_operators cpu_graphlets = {view, bytes_left, allocate_zeroed, release,  clear,
                                          copy, copy,       exclusive_sums,  run_pass, run_step};
