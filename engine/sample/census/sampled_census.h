/* Estimates of the census of one size.
 *
 * Idea: every connected pattern has a spanning tree, and the mappings of a tree can be drawn uniformly,
 * whatever the hubs. A draw lands on one given copy of a pattern with a known chance, and the sum of those
 * chances over all draws is the pattern's *exposure*. Its hits are then no more spread than a Poisson
 * variable whose mean is its count times its exposure, so the interval rests on no guess at a variance. Each
 * round draws from the trees that best expose the patterns still in doubt, so stars do not drown the rest, as
 * in Motivo (Bressan, Leucci, Panconesi, VLDB 2019). Where Motivo colours the vertices to keep them apart,
 * this drops the draws in which two coincide, and so needs no table by colour set.
 *
 * Limits: most draws are dropped in a graph whose components are hardly larger than the patterns. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/pattern/tally.h"
#include "engine/sample/estimate.h"

typedef struct {
    unsigned size;
    bool directed, labelled;
} census_kind;

/* The tally's rows are sorted, and its counts are hits. */
typedef struct {
    pattern_tally hits;
    estimate *estimates;     /* Beside the rows, from host_allocate(). */
    long double most_unseen; /* The largest `high` that a pattern with no hit could have. */
} sampled_patterns;

/* Patterns that already have a row keep it. Free both arrays even after a failure. */
gmine_status sample_census(const gmine_graph *graph, census_kind kind, sampling_goal goal, work_unit work,
                           sampled_patterns *found, sampling_summary *summary);
