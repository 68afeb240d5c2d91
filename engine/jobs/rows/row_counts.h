/* Counts of any width for each vertex or edge, on the host. */
#pragma once

#include "engine/jobs/remainders.h"
#include "engine/jobs/rows/row_order.h"

typedef struct {
    mp_limb_t *limbs;
    uint64_t rows;
    uint32_t columns, limbs_each;
    bool is_used; /* Otherwise it is still all zeros. */
} row_counts;

/* For counts below 2^bits. */
gmine_status row_counts_create(gmine_context *context, uint64_t rows, uint32_t columns, double bits,
                               row_counts *counts);
void row_counts_free(row_counts *counts);

static inline mp_limb_t *row_count_at(const row_counts *counts, uint64_t row, uint32_t column)
{
    return counts->limbs + (row * counts->columns + column) * counts->limbs_each;
}

/* Makes them wide enough for so many further bits. */
gmine_status row_counts_widen(gmine_context *context, row_counts *counts, double bits);

/* Multiplies a column, and divides it without a remainder. */
gmine_status row_counts_scale(work_unit work, const row_counts *counts, uint32_t column, uint64_t factor,
                              uint64_t divisor);

/* Adds a multiple of the one column of `more`, and widens the counts if it must. */
gmine_status row_counts_add(gmine_context *context, row_counts *counts, uint32_t column,
                            const row_counts *more, uint64_t factor);

/* Replaces the counts of a collection's vertices with their sums for each graph. */
gmine_status row_counts_sum_by_graph(const gmine_graph *graph, row_counts *counts);

typedef gmine_status (*row_counter)(void *state, work_unit work, result_sink sink);

/* Replaces counts of one or two limbs with what count() adds to the sink's rows, where the graph is. */
gmine_status row_counts_collect(const gmine_graph *graph, work_unit work, row_counter count, void *state,
                                row_counts *counts);

/* For such counts, each modulo what its limbs hold. */
gmine_status allreduce_row_counts(work_unit work, const row_counts *counts);

/* Creates counts of up to so many bits, to be freed after a failure too. Each call of count() fills two limbs
 * with numbers that are right by its modulus. */
gmine_status row_counts_from_remainders(work_unit work, uint64_t rows, uint32_t columns, double bits,
                                        gmine_status (*count)(void *state, uint64_t modulus,
                                                              row_counts *found),
                                        void *state, row_counts *counts);

/* The table's first count is a sum, and some columns are shown after it. Those past the last are zeros. */
typedef struct {
    uint32_t shown;
    const uint8_t *sources; /* The column behind each of those; NULL if they are in order. */
    bool sums_shown;        /* Otherwise it sums each column once. */
} shown_columns;

gmine_status row_counts_deliver(const running_job *job, row_kind kind, const row_counts *counts,
                                shown_columns columns, const row_table *table);
