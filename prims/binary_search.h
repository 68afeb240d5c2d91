/* Searches in rising arrays of any length, empty ones included. */
#pragma once

#include "portable.h"

#define NOT_FOUND UINT64_MAX

/* The number of items below the key. */
HOST_DEVICE uint64_t lower_bound_u32(const uint32_t *items, uint64_t count, uint32_t key)
{
    uint64_t below = 0;
    while (count) {
        uint64_t half = count / 2;
        below += items[below + half] < key ? count - half : 0;
        count = half;
    }
    return below;
}

HOST_DEVICE uint64_t lower_bound_u64(const uint64_t *items, uint64_t count, uint64_t key)
{
    uint64_t below = 0;
    while (count) {
        uint64_t half = count / 2;
        below += items[below + half] < key ? count - half : 0;
        count = half;
    }
    return below;
}

/* The same for a neighbour list, whose 32-bit length halves the instructions on a GPU. */
HOST_DEVICE uint32_t lower_bound_in_list(const uint32_t *items, uint32_t count, uint32_t key)
{
    uint32_t below = 0;
    while (count) {
        uint32_t half = count / 2;
        below += items[below + half] < key ? count - half : 0;
        count = half;
    }
    return below;
}

/* The key's position, or NOT_FOUND. */
HOST_DEVICE uint64_t find_u32(const uint32_t *items, uint64_t count, uint32_t key)
{
    uint64_t position = lower_bound_u32(items, count, key);
    return position < count && items[position] == key ? position : NOT_FOUND;
}

/* The segment that holds a position, given the starts of `count` segments, the first of them 0. */
HOST_DEVICE uint64_t segment_of(const uint64_t *starts, uint64_t count, uint64_t position)
{
    return lower_bound_u64(starts, count, position + 1) - 1;
}
