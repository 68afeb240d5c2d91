/* How a count compares with those in random graphs. */
#pragma once

#include "engine/pattern/tally.h"

/* Welford's running sums, of each sample's exact difference from the graph's own count. Zeroed sums are also
 * right for any number of samples that were equal to it. */
typedef struct {
    long double mean, squares;
    uint64_t above, below;
} sample_sums;

/* `samples` includes this one. */
void sums_add_sample(sample_sums *sums, count128 own, count128 found, uint64_t samples);

typedef struct {
    pattern_count counted;
    double mean, deviation; /* The deviation is that of a sample, and exactly 0 if all counts are equal. */
    double z, profile;      /* Meaningless where the deviation is 0. */
    double p, p_low;        /* (1 + samples with at least that count, or at most) / (1 + samples) */
    double q;
} motif_score;

/* All but `profile` and `q`. */
motif_score score_of(pattern_count counted, const sample_sums *sums, uint64_t samples);

/* Fills in those two, which depend on all rows, and puts the rows in the order of their patterns. */
void compare_scores(motif_score *scores, size_t count);
