/* Exact counts of given patterns by plans.
 *
 * Where a vertex that is only counted coincides with another, a plan has counted a quotient pattern. So its
 * sum is a multiple of the count that is wanted, plus multiples of the counts of those. They are planned too,
 * each once, and all plans run as one batch. */
#pragma once

#include "engine/match/matching.h"
#include "engine/match/plan/planner.h"
#include "engine/pattern/tally.h"
#include "engine/runtime/cost_model.h"

graph_model model_of(const graph_facts *facts);

time_estimate plan_time(const graph_facts *facts, const pattern_id *pattern, match_kind kind);

/* Takes as much of the budget as the plans' cost repays. */
plan_batch batch_for(const gmine_graph *graph, scratch_budget budget, const match_plan *plans,
                     size_t plan_count, table_reach tables);

typedef struct {
    match_plan first_plan;
    size_t plan_count;
} plan_summary;

/* Sets the count of every row, summed over the ranks. The patterns must be canonical and connected. `summary`
 * may be NULL. */
gmine_status count_by_plans(const gmine_graph *graph, match_kind kind, scratch_budget budget, work_unit work,
                            pattern_tally *counts, plan_summary *summary);

/* Adds this rank's part of the mappings that put the pattern's pins at each of the sink's rows. Quotients
 * keep their pins too. The sink's one count bounds every row, and if it has overflowed they are wrong. */
gmine_status credit_by_plans(const gmine_graph *graph, const pattern_id *pattern, match_kind kind,
                             scratch_budget budget, work_unit work, result_sink sink, plan_summary *summary);
