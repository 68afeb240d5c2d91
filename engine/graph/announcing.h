/* What a job's estimate means where the graph now is, and telling the user of a long one. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/cost_model.h"
#include "engine/runtime/work.h"

double graph_seconds(const gmine_graph *graph, time_estimate time);

/* Does nothing for work without advice. `seconds` is for one rank alone, or 0 if it is not known. */
void announce_seconds(const gmine_graph *graph, work_unit work, double seconds);
