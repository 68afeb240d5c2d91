/* Cliques.
 *
 * Idea: every clique is found once, from its lowest vertex, the root, among the root's out-neighbours. Those
 * are few even beside hubs, so the edges among them become a small bit matrix, in which an edge is a triangle
 * with the root, a triangle a 4-clique, and so on. There are two ways on from there: k-clique listing chooses
 * one vertex after another and intersects their rows, and pivoting (pivoting.h) counts without listing. The
 * GPU follows Almasri et al., ICS 2022, in having both.
 *
 * The operators take the work's roots only. Those that give totals by listing or pivoting also serve the
 * ranges of streamed/streamed_cliques.h. */
#pragma once

#include "engine/clique/edge_sums.h"
#include "engine/clique/pivoting.h"
#include "engine/graph/operator.h"

BEGIN_C_LINKAGE

enum { MAX_LISTING_SIZE = 12 };

typedef struct {
    unsigned size;
    /* For size 4: also finds the triangles on every edge, and the sums that are built on them. Only the CPU
     * can do that for divided work, and its ranks then exchange those counts. */
    bool sums_edges;
    uint32_t column; /* For counts by vertex. */
} clique_plan;

static inline const char *small_clique_stage(const clique_plan *plan)
{
    return plan->size == 3 || plan->sums_edges ? "counting triangles" : "counting cliques";
}

/* For size 3 or 4. These counts follow the edge sums; those that the plan leaves out are 0. */
enum { FOUND_TRIANGLES = EDGE_SUM_COUNT, FOUND_4_CLIQUES, SMALL_CLIQUE_COUNTS };
DECLARE_OPERATOR(count_small_cliques, clique_plan)

/* One count, for a size from 5 to MAX_LISTING_SIZE. */
DECLARE_OPERATOR(count_cliques_by_listing, clique_plan)

/* Adds to the sink's rows the cliques that hold each vertex, for a size from 3 to MAX_LISTING_SIZE. */
DECLARE_OPERATOR(credit_cliques_by_listing, clique_plan)

/* The counts are the histogram's cells and then one more, which is not 0 if the search went too deep for
 * them. Counts by vertex are added to the sink's rows, and a listing's rows are the single words of whole
 * records. The smallest size is at least 3, or 2 for a search that tracks vertices. */
DECLARE_OPERATOR(count_cliques_by_pivoting, leaf_layout)

END_C_LINKAGE
