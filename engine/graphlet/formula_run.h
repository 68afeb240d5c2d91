/* Fills the columns of a formula plan on a back end, and solves its equations. */
#pragma once

#include "engine/graphlet/formula_plan.h"

/* Gives a count for each equation, summed over the ranks: to the sink's `counts` for a plan with no root, and
 * otherwise by vertex or by edge. */
gmine_status evaluate_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                               result_sink sink);
