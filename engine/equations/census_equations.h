/* The unlabelled, undirected census by equations. */
#pragma once

#include "engine/equations/equations.h"

enum { MAX_EQUATION_CENSUS_SIZE = 7 };

/* From the degrees alone. */
time_estimate rough_census_time(const gmine_graph *graph, unsigned size);

/* Starts a system for the non-induced count of every connected pattern of this size, from 2 up. */
gmine_status census_equations(const gmine_graph *graph, unsigned size, equation_system *system);
