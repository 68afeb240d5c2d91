/* Fills the columns of a formula plan on a back end, and solves its equations. */
#pragma once

#include "engine/graphlet/plan/pass_times.h"

/* Gives a count for each equation, summed over the ranks: to the sink's `counts` for a plan with no root, and
 * otherwise by vertex or by edge. It first fits the plan to the graph. */
gmine_status evaluate_formulas(const gmine_graph *graph, formula_plan *plan, work_unit work,
                               result_sink sink);

/* Gives the sink each of the homomorphism counts from formula_plan_add_hom(), summed over the ranks. */
gmine_status evaluate_homs(const gmine_graph *graph, const formula_plan *plan, const pass_times *times,
                           const planned_hom *homs, size_t count, work_unit work, result_sink sink);

/* Whether every column fits 64 bits. */
bool columns_fit(const graph_facts *facts);
