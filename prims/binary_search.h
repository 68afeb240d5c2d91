/* Searches in rising arrays of any length, empty ones included. */
#pragma once

#include "prims/portable.h"

#define NOT_FOUND UINT64_MAX

/* The number of items below the key. */
#define DEFINE_LOWER_BOUND(name, Item, Count)                                                                \
    HOST_DEVICE Count name(const Item *items, Count count, Item key)                                         \
    {                                                                                                        \
        Count below = 0;                                                                                     \
        NOT_UNROLLED while (count)                                                                           \
        {                                                                                                    \
            Count half = count / 2;                                                                          \
            below += items[below + half] < key ? count - half : 0;                                           \
            count = half;                                                                                    \
        }                                                                                                    \
        return below;                                                                                        \
    }

DEFINE_LOWER_BOUND(lower_bound_u32, uint32_t, uint64_t)
DEFINE_LOWER_BOUND(lower_bound_u64, uint64_t, uint64_t)

/* A list holds distinct vertices, so its length fits 32 bits, which halves the instructions on a GPU. */
DEFINE_LOWER_BOUND(lower_bound_in_list, uint32_t, uint32_t)

/* The key's position, or NOT_FOUND. For a count of 32 bits, only the narrow search is compiled. */
HOST_DEVICE uint64_t find_u32(const uint32_t *items, uint64_t count, uint32_t key)
{
    uint64_t position =
        count >> 32 ? lower_bound_u32(items, count, key) : lower_bound_in_list(items, (uint32_t)count, key);
    return position < count && items[position] == key ? position : NOT_FOUND;
}

/* The segment that holds a position, given the starts of `count` segments, the first of them 0. */
HOST_DEVICE uint64_t segment_of(const uint64_t *starts, uint64_t count, uint64_t position)
{
    return lower_bound_u64(starts, count, position + 1) - 1;
}
