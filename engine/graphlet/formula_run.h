/* Fills the columns of a formula plan on a back end, and solves its equations. */
#pragma once

#include "engine/graphlet/formula_plan.h"

/* Gives a count for each equation, summed over the ranks: to the sink's `counts` for a plan with no root, and
 * otherwise by vertex or by edge. */
gmine_status evaluate_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                               result_sink sink);

/* The work of a pass that sums over the triangles on each edge. It is divided only if all ranks are on CPUs,
 * since a GPU repeats such a pass in less time than it would take to exchange the sums. */
gmine_status triangle_pass_work(const gmine_graph *graph, work_unit work, work_unit *own);
