/* What plans cost on a graph, by its degrees alone, and the scratch memory that is worth giving them. */
#pragma once

#include "engine/match/matching.h"
#include "engine/match/plan/planner.h"
#include "engine/runtime/cost_model.h"

graph_model model_of(const graph_facts *facts);

/* Rough: plan_paths.h knows better, but needs the lists. */
time_estimate plan_time(const graph_facts *facts, const pattern_id *pattern, match_kind kind);

/* TABLES_ALL if all pair tables surely fit together. */
table_reach tables_within(const graph_facts *facts, uint64_t table_slots);

/* Takes as much of the budget as the plans' cost repays. */
plan_batch batch_for(const gmine_graph *graph, scratch_budget budget, const match_plan *plans,
                     size_t plan_count, table_reach tables);
