/* Triangles, and the counts that follow from the triangles on each edge. */
#pragma once

#include "engine/clique/edge_sums.h"
#include "engine/graph/graph.h"

typedef struct triangle_operators {
    gmine_status (*count)(gmine_graph *graph, count128 *triangles);

    /* Finds the triangles on every edge, sums the terms built on them, and counts 4-cliques on the way.
     * Only the CPU can do this for a share; see job_shares_triangles(). */
    gmine_status (*sum_edge_terms)(gmine_graph *graph, edge_sums *sums, count128 *four_cliques);
} triangle_operators;
