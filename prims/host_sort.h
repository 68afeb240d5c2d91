/* Sorts 32-bit keys on one core. qsort's call per comparison makes it several times slower on the millions of
 * short neighbour lists in a graph. */
#pragma once

#include <string.h>

#include "prims/integers.h"

enum { FEW_DISTINCT_KEYS = 96 };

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

/* A key's place is the number of smaller keys. That is more steps than a sort takes, but they go into vectors
 * and none is a branch to guess. */
static inline void sort_few_distinct_u32(const uint32_t *keys, unsigned count, uint32_t *sorted)
{
    typedef int32_t four_keys __attribute__((vector_size(16)));
    enum { STEP = 8 };
    /* Moved into the signed range, which every vector unit can compare. */
    int32_t moved[FEW_DISTINCT_KEYS + STEP];
    for (unsigned i = 0; i < count; i++) {
        moved[i] = (int32_t)(keys[i] ^ 0x80000000U);
    }
    memset(moved + count, 0, STEP * sizeof *moved);
    int32_t places[FEW_DISTINCT_KEYS + STEP];
    for (unsigned first = 0; first < count; first += STEP) {
        four_keys own[2];
        four_keys smaller[2] = {0};
        memcpy(own, moved + first, sizeof own);
        for (unsigned i = 0; i < count; i++) {
            smaller[0] -= own[0] > moved[i];
            smaller[1] -= own[1] > moved[i];
        }
        memcpy(places + first, smaller, sizeof smaller);
    }
    for (unsigned i = 0; i < count; i++) {
        sorted[places[i]] = keys[i];
    }
}

/* Sorts keys that all differ into another array, and spoils the first. */
static inline void sort_distinct_u32(uint32_t *keys, uint32_t count, uint32_t *sorted)
{
    enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };
    if (count <= FEW_DISTINCT_KEYS) {
        sort_few_distinct_u32(keys, count, sorted);
        return;
    }
    uint32_t differing = 0;
    for (uint32_t i = 1; i < count; i++) {
        differing |= keys[i] ^ keys[0];
    }
    uint32_t *from = keys;
    uint32_t *to = sorted;
    for (unsigned shift = 0; shift < bit_width(differing); shift += DIGIT_BITS) {
        uint32_t places[DIGITS] = {0};
        for (uint32_t i = 0; i < count; i++) {
            places[(from[i] >> shift) % DIGITS]++;
        }
        for (uint32_t digit = 0, place = 0; digit < DIGITS; digit++) {
            place += places[digit];
            places[digit] = place - places[digit];
        }
        for (uint32_t i = 0; i < count; i++) {
            to[places[(from[i] >> shift) % DIGITS]++] = from[i];
        }
        to = from;
        from = from == keys ? sorted : keys;
    }
    if (from != sorted) {
        memcpy(sorted, from, count * sizeof *sorted);
    }
}
