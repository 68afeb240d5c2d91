/* The directed census of 2 and 3 vertices in closed form. Only triangles are visited. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/pattern/tally.h"

enum { MAX_TRIAD_SIZE = 3 };

/* Adds the induced counts of one size. */
gmine_status triad_census(const running_job *job, unsigned size, pattern_tally *counts);
