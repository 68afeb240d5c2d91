/* The directed census of 2 and 3 vertices in closed form. Only triangles are visited. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/pattern/tally.h"

enum { MAX_TRIAD_SIZE = 3 };

/* Adds the induced counts of one size. */
gmine_status triad_census(const gmine_graph *graph, unsigned size, work_unit work, pattern_tally *counts);
