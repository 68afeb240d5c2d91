/* The operators that jobs call. The CPU and CUDA back ends each implement all of them.
 *
 * An operator reports progress as it goes and returns GMINE_CANCELLED soon after a request to stop. */
#pragma once

#include "edge_terms.h"
#include "graph.h"

BEGIN_C_LINKAGE

typedef struct {
    gmine_status (*count_triangles)(gmine_graph *graph, count128 *triangles);

    /* Finds the triangles on every edge, sums the terms built on them, and counts 4-cliques on the way. */
    gmine_status (*sum_edge_terms)(gmine_graph *graph, edge_terms *sums, count128 *four_cliques);

    gmine_status (*count_four_cycles)(gmine_graph *graph, count128 *cycles);
} backend;

END_C_LINKAGE
