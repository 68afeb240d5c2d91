/* The edges among the hubs, the highest vertices, as a bit matrix. Most tests for an edge fall there, where
 * lists are longest, and one bit answers them.
 *
 * It has two layouts. Cliques only ask from a lower vertex to a higher, and a triangle holds more hubs in the
 * same memory. Matching tests many candidates against one vertex, which in a square stay in one row. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/atomics.h"
#include "prims/binary_search.h"
#include "prims/integers.h"

/* Keeps the numbers of its words, and of its edges, within 32 bits. */
enum { MAX_HUBS = 1 << 16 };

typedef struct {
    uint32_t first_vertex; /* The hubs run from here to the last vertex. */
    uint32_t row_words;
    uint32_t *bits;
    /* A triangle may have, for each word that is not zero, the number of its first edge less `first_edge`. */
    uint32_t *word_edges;
    uint64_t first_edge;
    bool is_square;
    bool directed; /* Only a square. It then has arcs. */
} hub_bitmap;

/* The caller adds hub_bitmap_words() zeroed words. */
HOST_DEVICE hub_bitmap hub_bitmap_of(uint32_t vertex_count, uint32_t hub_count, bool is_square, bool directed)
{
    hub_bitmap hubs = {
        vertex_count - hub_count, (uint32_t)divide_up(hub_count, 32), NULL, NULL, 0, is_square, directed};
    return hubs;
}

HOST_DEVICE uint64_t hub_bitmap_words(const hub_bitmap *hubs)
{
    return (uint64_t)16 * hubs->row_words * (hubs->row_words + (hubs->is_square ? hubs->row_words : 1));
}

/* Add (w - first_vertex) / 32 to either to get the word of the edge from the hub to w. */
HOST_DEVICE uint32_t square_row_origin(const hub_bitmap *hubs, uint32_t hub)
{
    return (hub - hubs->first_vertex) * hubs->row_words;
}

HOST_DEVICE uint32_t triangle_row_origin(const hub_bitmap *hubs, uint32_t hub)
{
    uint32_t row = hub - hubs->first_vertex;
    uint32_t skipped = row / 32;
    return 16 * skipped * (2 * hubs->row_words - skipped + 1) + row % 32 * (hubs->row_words - skipped) -
           skipped;
}

/* One thread's part of a hub's row. Lists are read from their end, where the hubs are. */
HOST_DEVICE void hub_bitmap_fill(const csr_view *graph, const hub_bitmap *hubs, uint32_t hub, unsigned thread,
                                 unsigned threads)
{
    const uint32_t *lists = hubs->is_square ? graph->neighbours : graph->out_neighbours;
    const uint64_t *offsets = hubs->is_square ? graph->offsets : graph->out_offsets;
    uint32_t origin = hubs->is_square ? square_row_origin(hubs, hub) : triangle_row_origin(hubs, hub);
    uint64_t start = offsets[hub];
    uint64_t end = offsets[hub + 1];
    for (uint64_t back = thread + 1; back <= end - start && lists[end - back] >= hubs->first_vertex;
         back += threads) {
        uint64_t place = end - back;
        uint32_t column = lists[place] - hubs->first_vertex;
        uint32_t word = origin + column / 32;
        if (!hubs->directed || graph->directions[place] & ARC_FORWARD) {
            atomic_or_u32(hubs->bits + word, 1U << column % 32);
        }
        if (hubs->word_edges &&
            (place == start || (lists[place - 1] - hubs->first_vertex) / 32 != column / 32)) {
            hubs->word_edges[word] = (uint32_t)(place - hubs->first_edge);
        }
    }
}

/* This and the next are for a square. */
HOST_DEVICE unsigned hub_bit(const hub_bitmap *hubs, uint32_t from, uint32_t to)
{
    uint32_t column = to - hubs->first_vertex;
    return hubs->bits[square_row_origin(hubs, from) + column / 32] >> column % 32 & 1U;
}

/* ARC_ bits as seen from u, found in the lower end's short list. An undirected edge has both. */
HOST_DEVICE unsigned listed_arcs_between(const csr_view *graph, bool directed, uint32_t u, uint32_t v)
{
    uint32_t low = min_u32(u, v);
    uint32_t length = out_degree_of(graph, low);
    uint64_t position = find_u32(graph->out_neighbours + graph->out_offsets[low], length, max_u32(u, v));
    if (position == NOT_FOUND) {
        return 0;
    }
    unsigned arcs = directed ? graph->directions[graph->offsets[low + 1] - length + position]
                             : ARC_FORWARD | ARC_BACKWARD;
    return low == u ? arcs : direction_reversed(arcs);
}

/* The same, from the bitmap where both are hubs. */
HOST_DEVICE unsigned arcs_between(const csr_view *graph, const hub_bitmap *hubs, bool directed, uint32_t u,
                                  uint32_t v)
{
    if (min_u32(u, v) >= hubs->first_vertex) {
        unsigned out = hub_bit(hubs, u, v);
        return out * ARC_FORWARD | (directed ? hub_bit(hubs, v, u) : out) * ARC_BACKWARD;
    }
    return listed_arcs_between(graph, directed, u, v);
}
