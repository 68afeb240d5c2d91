/* The steps of sampling on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"
#include "engine/sample/census/tree_steps.h"
#include "engine/sample/paths/path_steps.h"

enum { ITEMS_PER_TASK = 1024, TASKS_PER_THREAD = 4, PATHS_PER_THREAD = 256 };

static gmine_status tree_worker(task_claim *claim, void *shared)
{
    const tree_plan *plan = *(const tree_plan **)shared;
    uint32_t group = group_of_thread(claim).number;
    for (uint64_t task = 0; next_task(claim, &task) && !poll_tasks(claim);) {
        uint64_t end = min_u64((task + 1) * ITEMS_PER_TASK, plan->item_count);
        for (uint64_t item = task * ITEMS_PER_TASK; item < end; item++) {
            take_tree_step(plan, item, group);
        }
    }
    return GMINE_OK;
}

gmine_status cpu_run_tree_step(const gmine_graph *graph, const tree_plan *plan, work_unit work,
                               result_sink sink)
{
    (void)graph, (void)sink;
    return run_tasks(work, "sampling", divide_up(plan->item_count, ITEMS_PER_TASK), TASKS_PER_THREAD,
                     tree_worker, (void *)&plan);
}

static gmine_status path_worker(task_claim *claim, void *shared)
{
    for (uint64_t item = 0; next_task(claim, &item) && !tasks_stopped(claim);) {
        follow_path(*(const path_plan **)shared, item);
    }
    return GMINE_OK;
}

gmine_status cpu_follow_paths(const gmine_graph *graph, const path_plan *plan, work_unit work,
                              result_sink sink)
{
    (void)graph, (void)sink;
    return run_tasks(work, "sampling", plan->item_count, PATHS_PER_THREAD, path_worker, (void *)&plan);
}
