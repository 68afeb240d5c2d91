/* Cliques, each found once in the neighbourhood of its lowest vertex. */
#pragma once

#include "engine/clique/pivoting.h"
#include "engine/graph/graph.h"

enum { MAX_LISTING_SIZE = 12 };

typedef struct clique_operators {
    /* What a descent costs for each clique of one vertex less, on one core or one GPU. */
    double seconds_per_subclique;

    gmine_status (*count_small)(gmine_graph *graph, count128 *triangles, count128 *four_cliques);

    /* Descends in the bit matrices, for a size from 5 to MAX_LISTING_SIZE. */
    gmine_status (*descend)(gmine_graph *graph, unsigned size, count128 *cliques);

    /* Fills a zeroed histogram, which is complete for the layout's sizes unless `too_deep` comes back true.
     * The smallest size is at least 3. */
    gmine_status (*pivot)(gmine_graph *graph, const leaf_layout *layout, count_total *cells, bool *too_deep);
} clique_operators;
