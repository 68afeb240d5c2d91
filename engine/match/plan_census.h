/* The unlabelled, undirected census by plans, which count the stars around a hub without visiting them. */
#pragma once

#include "engine/match/plan_counts.h"

enum { MAX_PLAN_CENSUS_SIZE = 7 };

time_estimate plan_census_time(const gmine_graph *graph, unsigned size);

/* Adds the non-induced count of every connected pattern of this size, from 2 up. */
gmine_status plan_census(const gmine_graph *graph, unsigned size, scratch_budget budget, work_unit work,
                         pattern_tally *non_induced_counts);
