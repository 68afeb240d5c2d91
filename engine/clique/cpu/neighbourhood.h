/* The edges among a root's out-neighbours, as a bit matrix.
 *
 * Every triangle and clique is found once, inside the neighbourhood of its lowest vertex. The degree order
 * keeps these small even beside hubs. Row i has the bits above i only. */
#pragma once

#include "engine/clique/cpu/deferred_adds.h"
#include "engine/clique/cpu/lanes.h"
#include "engine/clique/streamed/triangle_walk.h"

typedef struct {
    const csr_view *graph;
    const vertex_range *streamed; /* If not NULL, it has the matrices already. */
    const uint32_t *out_neighbours;
    /* Chains of the out-neighbours whose numbers end in the same bits, each as 1 + its row. Clear between
     * roots. */
    uint32_t *chains, *next_in_chain;
    uint32_t chain_mask;
    uint32_t *hits;
    uint32_t *column_sums;
    uint64_t *rows;
    uint32_t size;
    uint32_t words; /* In a row. */
    deferred_adds adds;
} neighbourhood;

/* Sized for any root of the graph. Call neighbourhood_free() even after a failure. */
gmine_status neighbourhood_create(const gmine_graph *graph, const vertex_range *streamed,
                                  neighbourhood *around);
void neighbourhood_free(neighbourhood *around);

/* Returns the number of edges in it. Unless `edge_triangles` is NULL, adds each triangle at the root to the
 * counts of its three edges, by the time of neighbourhood_free(). */
uint64_t neighbourhood_build(neighbourhood *around, uint32_t root, uint32_t *edge_triangles);

/* Gives each row the bits below it too. */
void neighbourhood_make_symmetric(const neighbourhood *around);

/* Free `own_counts` afterwards. Leaving a root passes them on to the counters. */
gmine_status root_view_create(const gmine_graph *graph, row_counters counters, root_view *view);
void root_view_enter(root_view *view, const neighbourhood *around, uint32_t root);
void root_view_leave(const root_view *view);

static inline uint64_t *neighbourhood_row(const neighbourhood *around, uint32_t out_neighbour)
{
    return around->rows + (uint64_t)out_neighbour * around->words;
}
