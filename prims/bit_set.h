/* Sets of small numbers as arrays of 64-bit words. */
#pragma once

#include "prims/integers.h"

HOST_DEVICE void bit_set_add(uint64_t *set, uint64_t member)
{
    set[member / 64] |= (uint64_t)1 << member % 64;
}

HOST_DEVICE void bit_set_remove(uint64_t *set, uint64_t member)
{
    set[member / 64] &= ~((uint64_t)1 << member % 64);
}

/* Makes the set 0 to count - 1, in as many words as that takes. */
HOST_DEVICE void bit_set_fill(uint64_t *set, uint64_t count)
{
    for (uint64_t x = 0; 64 * x < count; x++) {
        set[x] = count - 64 * x >= 64 ? UINT64_MAX : ((uint64_t)1 << count % 64) - 1;
    }
}

/* The size of an intersection. */
HOST_DEVICE uint32_t bit_set_shared(const uint64_t *a, const uint64_t *b, uint32_t words)
{
    uint32_t count = 0;
    for (uint32_t x = 0; x < words; x++) {
        count += count_ones(a[x] & b[x]);
    }
    return count;
}

/* Writes the intersection, which may replace either set, and returns its size. */
HOST_DEVICE uint32_t bit_set_intersect(uint64_t *result, const uint64_t *a, const uint64_t *b, uint32_t words)
{
    uint32_t count = 0;
    for (uint32_t x = 0; x < words; x++) {
        result[x] = a[x] & b[x];
        count += count_ones(result[x]);
    }
    return count;
}
