/* The unlabelled, undirected census by plans, which count the stars around a hub without visiting them. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/pattern/tally.h"

enum { MAX_PLAN_CENSUS_SIZE = 7 };

/* A rough time for one CPU core. */
double plan_census_core_seconds(const gmine_graph *graph, unsigned size);

/* Adds the non-induced count of every connected pattern of this size, from 2 up. */
gmine_status plan_census(const running_job *job, unsigned size, pattern_tally *non_induced_counts);
