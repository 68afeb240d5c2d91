/* A sink that counts by packed pattern, in job memory.
 *
 * Where there are few patterns, each is its own slot, and the table has many copies so that thread groups
 * seldom meet. Otherwise it is one hash table. That may fill up, and the work is then done again with a
 * larger one, or in several rounds that each keep a part of the patterns. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/graph/operator.h"
#include "engine/packed/packed_list.h"

BEGIN_C_LINKAGE

typedef struct {
    packed_pattern *keys; /* NULL if patterns are their own slots. A free one is 0. */
    uint64_t *low, *high; /* Without high words, the low ones are signed. */
    uint64_t slots;       /* In each copy; a power of 2, as are the rounds. */
    uint32_t copies;
    uint32_t round, rounds;
    uint32_t *is_full;
} packed_counters;

/* The pattern's slot in a hash table, or `slots` if it gets none. */
HOST_DEVICE uint64_t claim_slot(const packed_counters *counters, packed_pattern pattern)
{
    enum { MOST_PROBES = 128 };
    uint64_t hash = mix_bits(pattern);
    if ((hash >> 40 & (counters->rounds - 1)) != counters->round) {
        return counters->slots;
    }
    NOT_UNROLLED
    for (unsigned probe = 0; probe < MOST_PROBES; probe++) {
        uint64_t slot = (hash + probe) & (counters->slots - 1);
        packed_pattern found = SHARED_LOAD(counters->keys[slot]);
        if (!found) {
            found = atomic_claim_u64(counters->keys + slot, pattern) ? pattern
                                                                     : SHARED_LOAD(counters->keys[slot]);
        }
        if (found == pattern) {
            return slot;
        }
    }
    SHARED_STORE(*counters->is_full, 1);
    return counters->slots;
}

/* Where a thread group's copy starts. On the CPU, each thread has one to itself. */
HOST_DEVICE uint64_t copy_of_group(const packed_counters *counters, uint32_t group)
{
    return group % counters->copies * counters->slots;
}

/* The amount is modulo 2^128. */
HOST_DEVICE void counters_add(const packed_counters *counters, uint64_t copy, packed_pattern pattern,
                              count128 amount)
{
    uint64_t slot = counters->keys ? claim_slot(counters, pattern) : copy + pattern;
    if (counters->keys && slot == counters->slots) {
        return;
    }
    if (counters->high) {
        count_wrapping_add(counters->low + slot, counters->high + slot, amount);
        return;
    }
#ifndef __CUDA_ARCH__
    if (!counters->keys) {
        counters->low[slot] += (uint64_t)amount;
        return;
    }
#endif
    atomic_add_u64(counters->low + slot, (uint64_t)amount);
}

/* Makes rows of some slots, in any order. An item is a run of slots. */
typedef struct {
    packed_counters counters;
    uint64_t first_slot, end_slot;
    uint32_t run_slots;
    keyed_count *rows;
    uint32_t *row_count;
} counter_drain;

HOST_DEVICE count128 count_in_slot(const packed_counters *counters, uint64_t slot)
{
    count128 sum = 0;
    for (uint32_t copy = 0; copy < counters->copies; copy++, slot += counters->slots) {
        uint64_t low = counters->low[slot];
        sum += (count128)(counters->high ? counters->high[slot] : 0 - (low >> 63)) << 64 | low;
    }
    return sum;
}

HOST_DEVICE void drain_run(const counter_drain *drain, uint64_t run)
{
    const packed_counters *counters = &drain->counters;
    uint64_t first = drain->first_slot + run * drain->run_slots;
    uint64_t used = 0;
    for (unsigned i = 0; i < drain->run_slots && first + i < drain->end_slot; i++) {
        used |= (uint64_t)(count_in_slot(counters, first + i) != 0) << i;
    }
    for (uint32_t row = used ? atomic_add_u32(drain->row_count, count_ones(used)) : 0; used;
         used &= used - 1) {
        uint64_t slot = first + lowest_one(used);
        drain->rows[row++] =
            row_of_count(counters->keys ? counters->keys[slot] : slot, count_in_slot(counters, slot));
    }
}

/* The drain is its own sink. */
DECLARE_OPERATOR(drain_counters, counter_drain)

/* What is known beforehand of all that will be added. */
typedef struct {
    double additions;     /* Bounds the patterns that occur. */
    double largest_count; /* Of any one, on the way too. */
} counting_bounds;

/* Whether patterns can be their own slots, and that is worth the clearing. Such a table never fills up. */
bool counters_can_be_direct(const gmine_graph *graph, pattern_packing packing, counting_bounds bounds);

/* Only where they can. */
gmine_status direct_counters_create(job_memory *memory, work_unit work, pattern_packing packing,
                                    counting_bounds bounds, packed_counters *counters);

/* Appends the counts that are not zero. */
gmine_status counters_drain(const gmine_graph *graph, work_unit work, const packed_counters *counters,
                            packed_list *list);

/* Fills an empty list with what count() adds, not yet merged. It may be called several times, and may give up
 * once the counters are full. */
gmine_status count_packed(const gmine_graph *graph, work_unit work, counting_bounds bounds,
                          gmine_status (*count)(void *state, const packed_counters *counters, work_unit work),
                          void *state, packed_list *list);

END_C_LINKAGE
