/* An estimate with its confidence interval, and what a user asks of it. */
#pragma once

#include "engine/runtime/work.h"

BEGIN_C_LINKAGE

typedef struct {
    double error; /* Relative, on either side. 0 asks for exact counts. */
    double confidence;
    uint64_t seed;
    double most_paths; /* For a trial of a method that follows paths; 0 for its own limit. */
} sampling_goal;

/* Not yet rounded. A `high` of 0 is a proof of absence. */
typedef struct {
    long double count, low, high;
} estimate;

/* Of all that one job has sampled. */
typedef struct {
    uint64_t samples;
    bool gave_up; /* Before the error was met. The intervals hold all the same. */
} sampling_summary;

/* The goal must be met by every row that has this share of the total. */
static const double least_bounded_share = 1e-3;

/* How many standard deviations the interval reaches to either side. */
double deviations_for(double confidence);

/* For the mean of a Poisson variable that came out as `hits`, which need not be whole. */
estimate poisson_interval(long double hits, double deviations);

/* The fewest hits whose interval is within the error. */
double hits_needed(double error, double deviations);

static inline estimate estimate_times(estimate found, long double factor)
{
    estimate product = {found.count * factor, found.low * factor, found.high * factor};
    return product;
}

/* Work whose end is known only roughly, and better after each round. */
typedef struct {
    work_unit whole;
    double fraction; /* That earlier rounds have reported. */
} open_ended_work;

/* The part of the progress for a round of so many samples, where `left` with those seem to remain. */
work_unit next_round(open_ended_work *work, double samples, double left);

END_C_LINKAGE
