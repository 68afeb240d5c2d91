/* Fits a formula plan to one graph: estimates its time, and lets conditioning stand in for the passes that a
 * few hubs would slow. */
#pragma once

#include "engine/graphlet/plan/pass_times.h"

static inline conditioned_pattern pattern_of_column(const planned_column *column)
{
    return (conditioned_pattern){{.arcs = column->counted.edges, .size = column->counted.size}, .pinned = 2};
}

/* All ranks get the same plan. The times stay zero if the job is too short to repay a sample, and `seconds`
 * is then rough. */
gmine_status formula_plan_fit(const gmine_graph *graph, work_unit work, uint32_t first_hub,
                              formula_plan *plan, pass_times *times, double *seconds);
