/* Chooses a plan's cover, order and bounds by their estimated cost on one graph. */
#pragma once

#include "engine/match/plan/graph_model.h"
#include "engine/match/plan/plan.h"

typedef struct {
    match_kind kind;
    bool lists_all;      /* The plan must have no free vertex. Induced plans never have one. */
    table_reach tables;  /* The most that the scratch budget allows. */
    bool tables_are_due; /* Another plan needs them anyway. */
} planner_options;

typedef struct {
    plan_outline outline;
    double cost;
} ranked_outline;

/* The cheapest few of the best orders for each cover, root and direction of the bounds, cheapest first.
 * Returns their number. The pattern must be connected. */
size_t plan_outlines(const pattern_id *pattern, const graph_model *model, const planner_options *options,
                     ranked_outline *outlines, size_t capacity);

/* The cheapest of all. */
void plan_choose(const pattern_id *pattern, const graph_model *model, const planner_options *options,
                 match_plan *plan);
