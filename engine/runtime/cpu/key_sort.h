/* Sorting 64-bit keys that each carry a value, on all threads. */
#pragma once

#include "engine/runtime/context.h"

typedef struct {
    uint64_t key, value;
} keyed_value;

/* Stable. `*items` comes from host_allocate(), and may be replaced by another such block. */
gmine_status sort_by_key(gmine_context *context, keyed_value **items, uint64_t count);

/* The same for a value of two words. */
typedef struct {
    uint64_t key, low, high;
} keyed_count;

gmine_status sort_counts_by_key(gmine_context *context, keyed_count **items, uint64_t count);

/* As job_sort_pairs(): on one thread, but in no memory beyond the two halves. */
void sort_pairs_in_halves(uint32_t *halves[2], uint64_t count, unsigned key_bits);
