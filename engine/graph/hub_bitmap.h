/* Tests for arcs: one bit among the highest ranks, and otherwise a search of a short list. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/atomics.h"
#include "prims/binary_search.h"
#include "prims/integers.h"

typedef struct {
    uint32_t *bits; /* Square, so that the tests against one vertex stay in one row. */
    uint32_t first_vertex;
    uint32_t row_words;
    bool directed;
} hub_bitmap;

/* The caller adds hub_matrix_words() zeroed words. */
HOST_DEVICE hub_bitmap hub_matrix_of(uint32_t vertex_count, uint32_t hub_count, bool directed)
{
    hub_bitmap hubs = {NULL, vertex_count - hub_count, (uint32_t)divide_up(hub_count, 32), directed};
    return hubs;
}

HOST_DEVICE uint64_t hub_matrix_words(const hub_bitmap *hubs, uint32_t vertex_count)
{
    return (uint64_t)(vertex_count - hubs->first_vertex) * hubs->row_words;
}

HOST_DEVICE uint32_t *hub_word(const hub_bitmap *hubs, uint32_t from, uint32_t to)
{
    return hubs->bits + (uint64_t)(from - hubs->first_vertex) * hubs->row_words +
           (to - hubs->first_vertex) / 32;
}

HOST_DEVICE unsigned hub_bit(const hub_bitmap *hubs, uint32_t from, uint32_t to)
{
    return *hub_word(hubs, from, to) >> (to - hubs->first_vertex) % 32 & 1U;
}

/* One of `parts` equal shares of the work on a hub's row. */
HOST_DEVICE void hub_matrix_fill(const csr_view *graph, const hub_bitmap *hubs, uint32_t hub, unsigned part,
                                 unsigned parts)
{
    uint64_t end = graph->offsets[hub + 1];
    for (uint64_t back = part + 1; back <= degree_of(graph, hub); back += parts) {
        uint32_t other = graph->neighbours[end - back];
        if (other < hubs->first_vertex) {
            break;
        }
        if (!hubs->directed || graph->directions[end - back] & ARC_FORWARD) {
            atomic_or_u32(hub_word(hubs, hub, other), 1U << (other - hubs->first_vertex) % 32);
        }
    }
}

/* ARC_ bits as seen from u. An undirected edge has both. */
HOST_DEVICE unsigned arcs_between(const csr_view *graph, const hub_bitmap *hubs, uint32_t u, uint32_t v)
{
    uint32_t low = min_u32(u, v);
    uint32_t high = max_u32(u, v);
    if (low >= hubs->first_vertex) {
        unsigned out = hub_bit(hubs, u, v);
        return out * ARC_FORWARD | (hubs->directed ? hub_bit(hubs, v, u) : out) * ARC_BACKWARD;
    }
    uint32_t length = out_degree_of(graph, low);
    uint64_t position = find_u32(graph->out_neighbours + graph->out_offsets[low], length, high);
    if (position == NOT_FOUND) {
        return 0;
    }
    unsigned arcs = hubs->directed ? graph->directions[graph->offsets[low + 1] - length + position]
                                   : ARC_FORWARD | ARC_BACKWARD;
    return low == u ? arcs : (arcs >> 1 | arcs << 1) & (ARC_FORWARD | ARC_BACKWARD);
}
