/* Sorts 32-bit keys in place on one core. qsort's call per comparison makes it several times slower on
 * the millions of short neighbour lists in a graph. */
#pragma once

#include "integers.h"

static inline void insertion_sort_u32(uint32_t *keys, uint64_t count)
{
    for (uint64_t i = 1; i < count; i++) {
        uint32_t key = keys[i];
        uint64_t hole = i;
        for (; hole && keys[hole - 1] > key; hole--) {
            keys[hole] = keys[hole - 1];
        }
        keys[hole] = key;
    }
}

/* A radix sort from the highest bit in which keys differ, so no input is slow. */
static inline void sort_u32(uint32_t *keys, uint64_t count)
{
    enum { FEW_KEYS = 32, MAX_DIGIT_BITS = 8 };
    if (count <= FEW_KEYS) {
        insertion_sort_u32(keys, count);
        return;
    }
    uint32_t differing = 0;
    for (uint64_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
    }
    if (!differing) {
        return;
    }
    unsigned bits = min_u32(min_u32(bit_width(count / 4), MAX_DIGIT_BITS), bit_width(differing));
    unsigned shift = bit_width(differing) - bits;
    uint32_t last_digit = (1U << bits) - 1;

    uint64_t next[1U << MAX_DIGIT_BITS];
    uint64_t ends[1U << MAX_DIGIT_BITS];
    for (uint32_t digit = 0; digit <= last_digit; digit++) {
        ends[digit] = 0;
    }
    for (uint64_t i = 0; i < count; i++) {
        ends[keys[i] >> shift & last_digit]++;
    }
    for (uint64_t digit = 0, start = 0; digit <= last_digit; digit++) {
        next[digit] = start;
        start = ends[digit] += start;
    }
    for (uint64_t digit = 0, start = 0; digit <= last_digit; start = ends[digit++]) {
        while (next[digit] < ends[digit]) {
            uint64_t here = next[digit];
            uint32_t key = keys[here];
            uint64_t home = next[key >> shift & last_digit]++;
            keys[here] = keys[home];
            keys[home] = key;
        }
        sort_u32(keys + start, ends[digit] - start);
    }
}
