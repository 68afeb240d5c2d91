/* The counts of the ranks add up only if all have the same edges, directions and labels at the same vertices.
 */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

gmine_status require_same_graph_on_ranks(const gmine_graph *graph, work_unit work);
