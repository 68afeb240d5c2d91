/* The columns and totals that have code of their own, in a graph that is streamed. */
#pragma once

#include "engine/graphlet/plan/formula_plan.h"
#include "engine/graphlet/streamed/host_columns.h"

/* Adds the plan's named columns to the host's, and finds its totals. Both are summed over the ranks. */
gmine_status stream_shapes(host_columns *host, const formula_plan *plan, work_unit work,
                           count128 totals[TOTAL_COUNT]);
