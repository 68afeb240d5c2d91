/* Looks for a better plan than the model chose, by sampling several on the graph itself.
 *
 * The model knows only degrees, and can be wrong a hundredfold on a graph with dense communities. Rivals are
 * sampled by successive halving (Karnin, Koren, Somekh, ICML 2013): each turn drops the costlier half, and
 * samples the rest twice as well. */
#pragma once

#include "engine/match/plan/planner.h"
#include "engine/match/plan_paths.h"

typedef struct {
    const pattern_id *pattern;
    const graph_model *model;
    planner_options options;
    double rounds; /* Of sample_plan(), that it may take in all. */
} tuning_request;

/* The plan's cost is a sampled one, before and after. */
void tune_plan(plan_sampler *sampler, const tuning_request *request, match_plan *plan);
