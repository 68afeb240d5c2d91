/* A formula plan on a graph that is streamed. Its columns are whole only on the host, and each is filled in a
 * sweep of its own. */
#pragma once

#include "engine/graphlet/plan/formula_plan.h"

/* Whether the plan's columns have places in a range, and their sums fit a word. */
bool formulas_can_stream(const graph_facts *facts, const formula_plan *plan);

/* As evaluate_formulas(), for work that has a room. */
gmine_status stream_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                             result_sink sink);
