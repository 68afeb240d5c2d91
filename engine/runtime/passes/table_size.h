/* The scratch that one task needs, known before it runs. */
#pragma once

#include "prims/integers.h"

/* The task counts up to `most_keys` different keys, from `first_key` up and fewer than `key_range` beyond. */
typedef struct __attribute__((aligned(16))) {
    uint32_t first_key, key_range, most_keys;
    uint32_t vertex; /* One that measuring has searched for, so that the task need not. */
} table_size;

typedef struct {
    table_size table;
    uint64_t bytes;
    uint64_t steps; /* Roughly; 0 for a task with nothing to find. */
} task_size;

/* A slot has a 32-bit count and some 64-bit weights, and in a hashed table its key too. */
HOST_DEVICE unsigned slot_bytes(unsigned weights, bool hashed)
{
    return 8 * weights + (hashed ? 8 : 4);
}

HOST_DEVICE uint64_t dense_table_bytes(table_size size, unsigned weights)
{
    return round_up((uint64_t)size.key_range * slot_bytes(weights, false), 16);
}

/* A third of the slots stay empty, so every search ends. */
HOST_DEVICE uint64_t hashed_table_bytes(table_size size, unsigned weights)
{
    return round_up(((uint64_t)size.most_keys + size.most_keys / 2 + 1) * slot_bytes(weights, true), 16);
}

HOST_DEVICE uint64_t least_table_bytes(table_size size, unsigned weights)
{
    return min_u64(dense_table_bytes(size, weights), hashed_table_bytes(size, weights));
}

HOST_DEVICE task_size size_task(uint32_t first_key, uint32_t end_key, uint64_t most_keys, unsigned weights,
                                uint64_t steps)
{
    table_size table = {first_key, end_key - first_key, (uint32_t)min_u64(most_keys, end_key - first_key), 0};
    task_size size = {table, least_table_bytes(table, weights), steps};
    return size;
}

HOST_DEVICE task_size no_task(void)
{
    return size_task(0, 0, 0, 0, 0);
}
