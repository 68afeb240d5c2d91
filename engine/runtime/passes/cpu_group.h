/* A thread group of one thread, as passes/group_walk.h describes it. */
#pragma once

#include <string.h>

#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/passes/group_walk.h"
#include "prims/best_popcount.h"
#include "prims/count128.h"
#include "prims/integers.h"

#define GROUP_FUNCTION ALWAYS_INLINE

typedef struct {
    count128 totals[GROUP_TOTALS];
    uint64_t *memory;
    uint64_t bytes;
    task_claim *claim;
    uint32_t number; /* Among the groups that run side by side. */
    uint64_t steps;  /* Since the last look at the queue. */
    bool stopped;
    bool scratch_is_slow; /* Never: the cache holds what a core uses of it. */
} pass_group;

GROUP_FUNCTION uint32_t group_thread(void)
{
    return 0;
}

GROUP_FUNCTION uint32_t group_size(void)
{
    return 1;
}

GROUP_FUNCTION void group_sync(void) {}

GROUP_FUNCTION bool group_any(bool condition)
{
    return condition;
}

GROUP_FUNCTION bool group_stopped(pass_group *group)
{
    enum { STEPS_PER_QUESTION = 64, STEPS_PER_POLL = 1 << 16 };
    group->steps += STEPS_PER_QUESTION;
    if (group->steps > STEPS_PER_POLL) {
        group->steps = 0;
        group->stopped = poll_tasks(group->claim);
    }
    return group->stopped;
}

GROUP_FUNCTION void group_clear(void *memory, uint64_t bytes)
{
    memset(memory, 0, bytes);
}

GROUP_FUNCTION void group_add_to(uint64_t *counter, uint64_t amount)
{
    atomic_add_u64(counter, amount);
}

GROUP_FUNCTION uint32_t scratch_add(uint32_t *count, uint32_t amount)
{
    return (*count += amount) - amount;
}

GROUP_FUNCTION void scratch_add_wide(uint64_t *sum, uint64_t amount)
{
    *sum += amount;
}

GROUP_FUNCTION uint64_t scratch_claim(uint64_t *word, uint64_t value)
{
    uint64_t before = *word;
    *word = before ? before : value;
    return before;
}

GROUP_FUNCTION void scratch_set_bit(uint64_t *words, uint32_t bit)
{
    words[bit / 64] |= (uint64_t)1 << bit % 64;
}

GROUP_FUNCTION void group_walk_and_sum(pass_group *group, pass_task *task, uint64_t count, list_opener open,
                                       item_visitor visit, unsigned sum_count, list_closer close)
{
    /* Opening a list and reading its start miss the cache, and overlap only if many are opened together. */
    enum { OPEN_LISTS = 64 };
    item_list lists[OPEN_LISTS];
    uint64_t indices[OPEN_LISTS];
    for (uint64_t index = 0; index < count;) {
        unsigned opened = 0;
        for (; index < count && opened < OPEN_LISTS; index++) {
            item_list list = lists[opened] = open(task, index);
            if (list.length) {
                __builtin_prefetch(list.items);
                __builtin_prefetch(list.items + min_u32(list.length - 1, 16));
                indices[opened++] = index;
            }
        }
        for (unsigned i = 0; i < opened; i++) {
            item_list next = lists[min_u32(i + 1, opened - 1)];
            for (unsigned line = 2; line < 6; line++) {
                __builtin_prefetch(next.items + min_u32(next.length - 1, 16 * line));
            }
            item_list list = lists[i];
            group->steps += list.length;
            if (group_stopped(group)) {
                return;
            }
            uint64_t sums[MAX_LIST_SUMS] = {0};
            for (const uint32_t *item = list.items; item < list.items + list.length; item++) {
                visit(task, (list_item){*item, item, list.tag, sums});
            }
            if (sum_count) {
                close(task, indices[i], sums);
            }
        }
    }
}

GROUP_FUNCTION void group_walk(pass_group *group, pass_task *task, uint64_t count, list_opener open,
                               item_visitor visit)
{
    group_walk_and_sum(group, task, count, open, visit, 0, NULL);
}
