/* Exact counts of given patterns by plans. The smaller patterns that correct their sums are planned too, each
 * once, and all run as one batch. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/match/matching.h"
#include "engine/match/plan/planner.h"
#include "engine/pattern/tally.h"

graph_model model_of(const graph_facts *facts);

/* Rough times for one CPU core. */
static inline double cost_in_core_seconds(double cost)
{
    return 1.5e-8 * cost;
}

double plan_core_seconds(const graph_facts *facts, const pattern_id *pattern, match_kind kind);

/* Gives a batch the back end's room, or as much of it as the plans' cost repays. */
plan_batch batch_for(const running_job *job, const match_plan *plans, size_t plan_count, table_reach tables);

typedef struct {
    match_plan first_plan;
    size_t plan_count;
} plan_summary;

/* Sets the count of every row, whose patterns must be canonical and connected. `summary` may be NULL. */
gmine_status count_by_plans(const running_job *job, match_kind kind, pattern_tally *counts,
                            plan_summary *summary);
