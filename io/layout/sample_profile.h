/* What the values of the sampled rows say about their columns. The ends of an edge list hold ids, share some
 * of them, and make mostly different pairs. */
#pragma once

#include "io/layout/row_sample.h"

enum { PROFILED_COLUMNS = 48 };

typedef struct {
    uint32_t *hashes, *sorted; /* Of the cells, by row and in order. 0 is an empty one. */
    size_t distinct;
    uint64_t largest; /* Of its whole numbers. */
    bool holds_ids;   /* It is mostly filled, and has no fraction, date or time of day. */
    bool is_numeric;
    bool counts_rows; /* 0, 1, 2 or 1, 2, 3 */
} column_profile;

typedef struct {
    size_t rows, width;
    column_profile columns[PROFILED_COLUMNS];
} sample_profile;

/* Takes the sample's rows from `top` on. A zeroed profile may be freed. */
gmine_status profile_sample(gmine_context *context, const row_sample *sample, size_t top,
                            sample_profile *profile);
void profile_free(sample_profile *profile);

/* The distinct values that two profiled columns share. */
size_t shared_values(const sample_profile *profile, const size_t columns[2]);

size_t distinct_pairs(const sample_profile *profile, const size_t columns[2]);

/* Whether the two ids of a row, counted from `top`, come nowhere else in these columns. */
bool is_lone_row(const sample_profile *profile, const size_t columns[2], size_t row);

static inline bool are_profiled(const sample_profile *profile, const size_t columns[2])
{
    return columns[0] < profile->width && columns[1] < profile->width;
}
