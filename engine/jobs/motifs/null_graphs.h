/* Random simple graphs with the degrees of a given one, by swapping the ends of edges.
 *
 * A directed graph keeps each vertex's numbers of one-way arcs in and out, and of mutual links. A bipartite
 * graph keeps its sides. */
#pragma once

#include "engine/graph/graph.h"

/* One-way arcs come first, as (from, to). An undirected graph has only mutual links. */
typedef struct {
    packed_edge *links;
    uint64_t one_way_count, count;
    uint32_t vertex_count;
    bool directed;
    const uint32_t
        *slots; /* By vertex; those from `second_side` on are the second side. NULL with no sides. */
    uint32_t second_side;
} link_list;

/* `lists` are the graph's, on the host, and need neighbours, and directions if directed. Free the links with
 * host_free(). */
gmine_status link_list_create(const gmine_graph *graph, const csr_view *lists, link_list *list);

/* Asked now and then during a long draw. */
typedef bool (*stop_test)(void *state);

/* The result depends only on the list, the seed and the sample's number. Call edge_list_free() even after a
 * failure. */
gmine_status draw_null_graph(gmine_context *context, const link_list *original, uint64_t seed,
                             uint64_t sample, stop_test stopped, void *state, edge_list *drawn);

/* A rough time and the memory for one draw. */
double draw_seconds(const link_list *list);
uint64_t draw_bytes(const link_list *list);
