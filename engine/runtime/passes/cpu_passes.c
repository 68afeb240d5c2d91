#include "engine/runtime/passes/cpu_passes.h"

enum { FEWEST_ITEMS_PER_TASK = 64, ITEMS_PER_TASK = 256 };

pass_group group_of_thread(task_claim *claim)
{
    return (pass_group){.claim = claim, .number = claim->thread};
}

/* A table is faster with spare slots. */
gmine_status group_reserve(gmine_context *context, pass_group *group, uint64_t bytes)
{
    host_free(group->memory);
    group->bytes = 3 * bytes;
    return HOST_ALLOCATE(context, group->memory, group->bytes / sizeof *group->memory);
}

typedef struct {
    uint64_t item_count, items_per_task;
    item_taker take;
    const void *job;
} step_call;

static gmine_status step_worker(task_claim *claim, void *shared)
{
    const step_call *call = shared;
    for (uint64_t task = 0; next_task(claim, &task) && !poll_tasks(claim);) {
        call->take(call->job, task * call->items_per_task,
                   min_u64((task + 1) * call->items_per_task, call->item_count));
    }
    return GMINE_OK;
}

gmine_status run_steps(work_unit work, const char *stage, uint64_t item_count, uint64_t items_per_thread,
                       item_taker take, const void *job)
{
    uint64_t each = min_u64(max_u64(items_per_thread, FEWEST_ITEMS_PER_TASK), ITEMS_PER_TASK);
    return run_tasks(work, stage, divide_up(item_count, each), divide_up(max_u64(items_per_thread, 1), each),
                     step_worker, &(step_call){item_count, each, take, job});
}
