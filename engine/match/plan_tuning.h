/* Looks for a better plan than the model chose, by sampling several on the graph itself.
 *
 * The model knows only degrees, and can be wrong a hundredfold on a graph with dense communities. Rivals are
 * sampled by successive halving (Karnin, Koren, Somekh, ICML 2013): each turn drops the costlier half, and
 * samples the rest twice as well. */
#pragma once

#include "engine/match/plan/planner.h"
#include "engine/match/plan_paths.h"

enum { FEWEST_TUNING_ROUNDS = 24 }; /* With fewer, a plan stays as it is. */

typedef struct {
    const pattern_id *pattern;
    planner_options options;
    double rounds; /* Of sample_plan(), that it may take in all. */
    match_plan plan;
} tuned_plan;

/* Replaces each plan where a rival is clearly cheaper, on all threads. Its cost is a sampled one, before and
 * after. */
gmine_status tune_plans(work_unit work, const plan_sampler *sampler, const graph_model *model,
                        tuned_plan *plans, size_t count);
