/* Estimates of the cliques of some sizes, all from the same paths. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/sample/estimate.h"

/* No clique is larger. */
static inline uint32_t largest_possible_clique(const graph_facts *facts)
{
    return facts->vertex_count ? facts->max_out_degree + 1 : 0;
}

/* A row for each size. The sizes must be possible. */
gmine_status sample_cliques(const gmine_graph *graph, uint32_t min_size, uint32_t max_size,
                            sampling_goal goal, work_unit work, estimate *rows, sampling_summary *summary);
