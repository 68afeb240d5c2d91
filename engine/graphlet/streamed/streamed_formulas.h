/* A formula plan on a graph that is streamed. Its columns are whole only on the host, and each is filled in a
 * sweep of its own. */
#pragma once

#include "engine/graphlet/plan/formula_plan.h"

/* Whether the plan needs no more than triangles, 4-cycles, cliques, K2,3 and sums. The other shapes read
 * three or more lists at once, or lists of common neighbours. */
bool formulas_can_stream(const graph_facts *facts, const formula_plan *plan);

/* As evaluate_formulas(), for work that has a room. */
gmine_status stream_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                             result_sink sink);
