/* Hash tables of 32-bit keys with linear probing, in any layout: a key is every `stride`th word. A table must
 * never fill up. A GPU's threads may insert side by side; on the CPU, one thread has a table to itself. */
#pragma once

#include "prims/portable.h"

typedef struct {
    uint32_t *keys;
    uint32_t stride, slots;
    uint32_t empty; /* What a free slot holds. */
} probed_keys;

HOST_DEVICE uint32_t home_slot(uint32_t key, uint32_t slots)
{
    return (uint32_t)((uint64_t)(uint32_t)(key * 0x9e3779b1U) * slots >> 32);
}

/* Moves `slot` on to the key's own, or to the free one where the search ends. Returns whether it is there. */
HOST_DEVICE bool probe_find(probed_keys table, uint32_t key, uint32_t *slot)
{
    uint32_t found = 0;
    while ((found = table.keys[(size_t)*slot * table.stride]) != table.empty && found != key) {
        *slot = *slot + 1 == table.slots ? 0 : *slot + 1;
    }
    return found == key;
}

/* The same, but a free slot becomes the key's. */
HOST_DEVICE bool probe_insert(probed_keys table, uint32_t key, uint32_t *slot)
{
#ifdef __CUDA_ARCH__
    uint32_t found = 0;
    while ((found = atomicCAS(table.keys + (size_t)*slot * table.stride, table.empty, key)) != table.empty &&
           found != key) {
        *slot = *slot + 1 == table.slots ? 0 : *slot + 1;
    }
    return found == key;
#else
    bool was_there = probe_find(table, key, slot);
    table.keys[(size_t)*slot * table.stride] = key;
    return was_there;
#endif
}
