/* Additions to counters that threads share. An atomic waits until its core owns the cache line, and nothing
 * overlaps that wait, so lines are asked for at once and the additions follow in batches. */
#pragma once

#include "prims/atomics.h"

/* The compiler would ask for a copy to read, unless told of an instruction that every x86-64 accepts. */
static inline void prefetch_to_write(const void *address)
{
#ifdef __x86_64__
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

enum { DEFERRED_ADDS = 256 };

typedef struct {
    uint32_t *counters[DEFERRED_ADDS];
    uint32_t amounts[DEFERRED_ADDS];
    size_t count;
} deferred_adds;

static inline void finish_adds(deferred_adds *adds)
{
    for (size_t i = 0; i < adds->count; i++) {
        atomic_add_u32(adds->counters[i], adds->amounts[i]);
    }
    adds->count = 0;
}

static inline void defer_add(deferred_adds *adds, uint32_t *counter, uint32_t amount)
{
    prefetch_to_write(counter);
    adds->counters[adds->count] = counter;
    adds->amounts[adds->count] = amount;
    if (++adds->count == DEFERRED_ADDS) {
        finish_adds(adds);
    }
}
