/* The temporal steps on the CPU. */
#include "engine/runtime/passes/cpu_passes.h"

#include "engine/temporal/steps.h"

enum { BATCH_ITEMS = 256, LIGHT_BATCHES_PER_THREAD = 32 };

static gmine_status step_worker(task_claim *claim, void *shared)
{
    const temporal_step *step = *(const temporal_step **)shared;
    pass_group group = group_of_thread(claim);
    if (may_have_own_rows(step)) {
        group.memory = step->counters.words + (uint64_t)spread_row(step, &group) * step->counters.columns;
        group.bytes = step->counters.columns * sizeof *group.memory;
    }
    for (uint64_t batch = 0; next_task(claim, &batch) && !group_stopped(&group) && !poll_tasks(claim);) {
        take_temporal_batch(step, step->kind, &group, batch, BATCH_ITEMS, 0, 1);
    }
    return GMINE_OK;
}

gmine_status cpu_run_temporal_step(const gmine_graph *graph, const temporal_step *step, work_unit work)
{
    (void)graph;
    return run_tasks(work, temporal_stage, divide_up(step->item_count, BATCH_ITEMS),
                     step->kind < FIND_TRIANGLES ? LIGHT_BATCHES_PER_THREAD : 1, step_worker, (void *)&step);
}
