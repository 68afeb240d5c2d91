/* Runs a pass with one thread to a task, and scratch that grows as its tasks need; and steps, in which a
 * thread takes one item at a time. */
#pragma once

#include "engine/runtime/host_memory.h"
#include "engine/runtime/passes/cpu_group.h"
#include "engine/runtime/passes/table_size.h"

/* The functions of a family of passes. `job` is that family's own. */
typedef task_size (*task_measure)(const void *job, uint64_t number);
typedef void (*task_runner)(const void *job, pass_group *group, uint64_t number, table_size size);

pass_group group_of_thread(task_claim *claim);
gmine_status group_reserve(gmine_context *context, pass_group *group, uint64_t bytes);

/* One thread's part of a pass. The totals are left in the group. */
ALWAYS_INLINE gmine_status serve_pass(gmine_context *context, pass_group *group, const void *job,
                                      task_measure measure, task_runner run)
{
    gmine_status status = GMINE_OK;
    for (uint64_t task = 0; !group->stopped && next_root(group->claim, &task);) {
        task_size size = measure(job, task);
        if (size.steps) {
            TRY(group->memory && 2 * size.bytes <= group->bytes ? GMINE_OK
                                                                : group_reserve(context, group, size.bytes));
            run(job, group, task, size.table);
        }
    }
done:
    host_free(group->memory);
    return status;
}

enum { LIGHT_ITEMS_PER_THREAD = 4096 };

typedef void (*item_taker)(const void *job, uint64_t first, uint64_t end);

/* Takes every item, whatever the work's partition. */
gmine_status run_steps(work_unit work, const char *stage, uint64_t item_count, uint64_t items_per_thread,
                       item_taker take, const void *job);
