/* A count and some weights for each key, in a thread group's scratch: indexed directly where the keys are
 * dense, and hashed otherwise. Either way, clearing it costs no more than a few steps a key.
 *
 * Matching's pair tables have the same probing, but keep each key beside its count. Here shared memory is
 * what is short, and separate arrays let a dense table do without keys, at half the size. */
#pragma once

#include "engine/runtime/passes/table_size.h"
#include "prims/linear_probing.h"

typedef struct {
    uint64_t *weights; /* One array after another. */
    uint32_t *counts;
    uint32_t *keys; /* Each plus 1, so that 0 is an empty slot. */
    uint32_t slots;
    uint32_t first_key;
    bool hashed;
} key_table;

/* Takes the thread group's scratch from `bytes_taken` on, a multiple of 16. Spare slots shorten searches, but
 * not where they would crowd a cache. Synchronises the thread group before and after. */
GROUP_FUNCTION key_table table_open(const pass_group *group, uint64_t bytes_taken, table_size size,
                                    unsigned weights)
{
    uint64_t *memory = group->memory + bytes_taken / 8;
    uint64_t bytes = group->scratch_is_slow ? least_table_bytes(size, weights) : group->bytes - bytes_taken;
    bool sparse = size.key_range / 16 > size.most_keys;
    bool hashed =
        dense_table_bytes(size, weights) > bytes || (sparse && hashed_table_bytes(size, weights) <= bytes);
    uint64_t slots = hashed ? min_u64(bytes / slot_bytes(weights, true), 4 * (uint64_t)size.most_keys + 1)
                            : size.key_range;
    uint32_t *counts = (uint32_t *)(memory + slots * weights);
    key_table table = {memory, counts, counts + slots, (uint32_t)slots, size.first_key, hashed};
    group_sync();
    group_clear(memory, slots * slot_bytes(weights, hashed));
    group_sync();
    return table;
}

GROUP_FUNCTION uint32_t table_slot(const key_table *table, uint32_t key, bool inserts)
{
    if (!table->hashed) {
        return key - table->first_key;
    }
    probed_keys keys = {table->keys, 1, table->slots, 0};
    uint32_t slot = home_slot(key, table->slots);
    (void)(inserts ? probe_insert(keys, key + 1, &slot) : probe_find(keys, key + 1, &slot));
    return slot;
}

GROUP_FUNCTION uint32_t table_insert(const key_table *table, uint32_t key)
{
    return table_slot(table, key, true);
}

/* A key that was never inserted gets a slot of zeros. */
GROUP_FUNCTION uint32_t table_find(const key_table *table, uint32_t key)
{
    return table_slot(table, key, false);
}

/* Returns the count from before. */
GROUP_FUNCTION uint32_t table_add(const key_table *table, uint32_t key, uint32_t amount)
{
    return scratch_add(table->counts + table_insert(table, key), amount);
}

GROUP_FUNCTION uint32_t table_count(const key_table *table, uint32_t key)
{
    return table->counts[table_find(table, key)];
}

GROUP_FUNCTION uint64_t *table_weight(const key_table *table, unsigned which, uint32_t slot)
{
    return table->weights + (uint64_t)which * table->slots + slot;
}

GROUP_FUNCTION uint32_t table_key(const key_table *table, uint32_t slot)
{
    return table->hashed ? table->keys[slot] - 1 : table->first_key + slot;
}

/* Some passes count in twos, and mark a key with the lowest bit. */
enum { MARK = 1, MARKED_UNIT = 2 };
