/* What a pass asks of a thread group: the threads that share one task and its scratch memory. On the CPU that
 * is one thread, and on a GPU a block. Each back end defines these, and is included before the passes:
 *
 *   GROUP_FUNCTION                    marks code that runs in a group
 *   pass_group                        has `memory`, `bytes`, `scratch_is_slow`, `number` and `totals`
 *   group_thread(), group_size()      number the threads
 *   group_sync()                      waits for all of them
 *   group_any(condition)              the same wait, and whether any of them has the condition
 *   group_stopped(group)              whether to give up; threads may disagree
 *   group_clear(memory, bytes)        zeroes scratch, without waiting
 *   group_add_to(counter, amount)     adds all threads' amounts to a counter that other groups share
 *   scratch_add, _add_wide, _set_bit  atomic within the group; amounts are below 2^32
 *   scratch_claim(word, value)        writes the value if the word is 0, and returns what was there
 *   group_walk(group, task, count, open, visit)
 *   group_walk_and_sum(group, task, count, open, visit, sum_count, close)
 *
 * A walk opens `count` lists and visits their items in any order. All threads call it, and synchronise
 * between two walks. Visits add to the list's sums, which `close` receives, perhaps in several parts. The
 * callbacks are known when compiling, so all of it is inlined. */
#pragma once

#include "prims/binary_search.h"

enum { MAX_LIST_SUMS = 5, GROUP_TOTALS = 2 };

/* Each family of passes has its own. */
typedef struct pass_task pass_task;

typedef struct {
    const uint32_t *items;
    uint32_t length;
    uint64_t tag; /* Handed to each visit. */
} item_list;

typedef struct {
    uint32_t value;
    const uint32_t *address;
    uint64_t tag;
    uint64_t *sums;
} list_item;

typedef item_list (*list_opener)(const pass_task *task, uint64_t index);
typedef void (*item_visitor)(pass_task *task, list_item item);
typedef void (*list_closer)(const pass_task *task, uint64_t index, const uint64_t *sums);

HOST_DEVICE item_list list_of(const uint32_t *items, uint64_t length, uint64_t tag)
{
    item_list list = {items, (uint32_t)length, tag};
    return list;
}

/* The items of a rising list from this value on. */
HOST_DEVICE item_list items_from(item_list list, uint32_t first)
{
    if (list.length && list.items[0] < first) {
        uint64_t skipped = lower_bound_in_list(list.items, list.length, first);
        return list_of(list.items + skipped, list.length - skipped, list.tag);
    }
    return list;
}
