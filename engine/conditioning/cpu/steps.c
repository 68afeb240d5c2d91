/* The steps of conditioning on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/conditioning/part_walk.h"

enum { TASKS_PER_THREAD = 64 };

ALWAYS_INLINE gmine_status part_worker_body(task_claim *claim, void *shared)
{
    const part_step *step = *(const part_step **)shared;
    pass_group group = group_of_thread(claim);
    for (uint64_t task = 0; !group.stopped && next_task(claim, &task);) {
        take_part_task(step, &group, task);
    }
    return GMINE_OK;
}

WITH_BEST_POPCOUNT(gmine_status, part_worker, (task_claim * claim, void *step), (claim, step))

gmine_status cpu_run_part_step(const gmine_graph *graph, const part_step *plan, work_unit work,
                               result_sink sink)
{
    (void)graph, (void)sink;
    return run_tasks(work, conditioning_stage, tasks_of_step(plan), TASKS_PER_THREAD, part_worker,
                     (void *)&plan);
}
