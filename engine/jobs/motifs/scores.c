#include "engine/jobs/motifs/scores.h"

#include <math.h>
#include <stdlib.h>

void sums_add_sample(sample_sums *sums, count128 own, count128 found, uint64_t samples)
{
    long double difference = found >= own ? (long double)(found - own) : -(long double)(own - found);
    long double from_old_mean = difference - sums->mean;
    sums->mean += from_old_mean / (long double)samples;
    sums->squares += from_old_mean * (difference - sums->mean);
    sums->above += found > own;
    sums->below += found < own;
}

motif_score score_of(pattern_count counted, const sample_sums *sums, uint64_t samples)
{
    long double deviation = samples > 1 ? sqrtl(sums->squares / (long double)(samples - 1)) : 0;
    return (motif_score){
        .counted = counted,
        .mean = (double)fmaxl(0, (long double)counted.count + sums->mean),
        .deviation = (double)deviation,
        .z = deviation > 0 ? (double)((0 - sums->mean) / deviation) : 0,
        .p = (1 + (double)(samples - sums->below)) / (1 + (double)samples),
        .p_low = (1 + (double)(samples - sums->above)) / (1 + (double)samples),
    };
}

static double two_sided_p(const motif_score *score)
{
    return fmin(1, 2 * fmin(score->p, score->p_low));
}

static int compare_p(const void *a, const void *b)
{
    return (two_sided_p(a) > two_sided_p(b)) - (two_sided_p(a) < two_sided_p(b));
}

static int compare_patterns(const void *a, const void *b)
{
    return pattern_compare(&((const motif_score *)a)->counted.pattern,
                           &((const motif_score *)b)->counted.pattern);
}

/* q is the false discovery rate of Benjamini and Hochberg (JRSS B, 1995). */
void compare_scores(motif_score *scores, size_t count)
{
    qsort(scores, count, sizeof *scores, compare_p);
    double least = 1;
    for (size_t rank = count; rank; rank--) {
        least = scores[rank - 1].q =
            fmin(least, two_sided_p(&scores[rank - 1]) * (double)count / (double)rank);
    }
    qsort(scores, count, sizeof *scores, compare_patterns);
    double length = 0;
    for (size_t i = 0; i < count; i++) {
        length = hypot(length, scores[i].z);
    }
    for (size_t i = 0; i < count && length > 0; i++) {
        scores[i].profile = scores[i].z / length;
    }
}
