/* Where an operator's results go. Each operator says which kinds of sink it serves. */
#pragma once

#include "engine/runtime/context.h"
#include "prims/count128.h"

/* The counts of consecutive vertices or edges, row by row. */
typedef struct {
    uint64_t first, count;
    const uint64_t *low_words;
    const uint64_t *high_words; /* NULL if all counts are below 2^63. */
} counted_rows;

/* Counts by vertex or edge that an operator adds to, in job memory. Each has one word or two, and is taken
 * modulo what they hold, so an amount may be negative. */
typedef struct {
    uint64_t *words;
    uint32_t columns, words_each;
} row_counters;

HOST_DEVICE void row_counters_add(const row_counters *counters, uint64_t row, uint32_t column,
                                  count128 amount)
{
    uint64_t *words = counters->words + (row * counters->columns + column) * counters->words_each;
    if (counters->words_each > 1) {
        count_wrapping_add(words, words + 1, amount);
    } else if (amount) {
        atomic_add_u64(words, (uint64_t)amount);
    }
}

/* The row of an arc. That of an edge is its number. */
HOST_DEVICE uint64_t row_of_arc(uint64_t edge, uint32_t from, uint32_t to)
{
    return 2 * edge + (from > to);
}

/* Callbacks run on the thread that called the library. Any status but GMINE_OK ends the operator, which
 * returns it. */
typedef struct {
    count128 *counts; /* Count: one for each thing that the plan names. May be COUNT_OVERFLOW. */
    struct pattern_tally *patterns; /* Count by pattern. */

    /* Count by vertex or by edge: as sums that it adds to, or as finished rows. */
    row_counters rows;
    gmine_status (*take_counts)(void *state, const counted_rows *rows);

    /* List. A row has a vertex for each level of the plan. */
    gmine_status (*take_embeddings)(void *state, const uint32_t *rows, uint64_t row_count);
    uint64_t embeddings_wanted; /* So that a short listing need not wait for a full buffer. */

    void *state;
} result_sink;

static inline result_sink count_sink(count128 *counts)
{
    result_sink sink = {counts, NULL, {NULL, 0, 0}, NULL, NULL, 0, NULL};
    return sink;
}

static inline void sink_take_totals(result_sink sink, const count_total *totals, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        sink.counts[i] = count_total_value(&totals[i]);
    }
}
