/* For each vertex, the induced directed patterns of up to 3 or 4 vertices that hold it in each position.
 *
 * Idea: a pattern stays connected without at least two of its vertices. So each connected set that holds the
 * vertex counts its neighbours by type, which finds each copy once for every other vertex that it can spare.
 * The last vertex is never visited, but size 4 takes a step for every wedge.
 *
 * Orbits are numbered in the order of the census's rows, and within a pattern by their lowest vertex. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/runtime/cost_model.h"

enum { MAX_DIRECTED_ORBIT_SIZE = 4 };

/* Of all sizes up to this one. */
static inline unsigned directed_orbit_count(unsigned size)
{
    return size == MAX_DIRECTED_ORBIT_SIZE ? 730 : 33;
}

time_estimate directed_orbits_time(const graph_facts *facts, unsigned size);

/* Gives finished rows, summed over the ranks. */
gmine_status count_directed_orbits(const gmine_graph *graph, unsigned size, work_unit work, result_sink sink);
