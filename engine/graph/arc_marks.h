/* Records a row of the input as an arc of the built graph. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/atomics.h"
#include "prims/binary_search.h"
#include "prims/integers.h"

HOST_DEVICE uint8_t mark_neighbour(const csr_view *graph, uint32_t owner, uint32_t neighbour, uint8_t bits)
{
    uint64_t start = graph->offsets[owner];
    uint64_t position =
        start + lower_bound_in_list(graph->neighbours + start, degree_of(graph, owner), neighbour);
    return atomic_or_byte(graph->directions, position, bits);
}

/* Returns whether the arc is new. The two vertices must be neighbours. */
HOST_DEVICE bool mark_arc(const csr_view *graph, uint32_t from, uint32_t to)
{
    mark_neighbour(graph, to, from, ARC_BACKWARD);
    return !(mark_neighbour(graph, from, to, ARC_FORWARD) & ARC_FORWARD);
}

/* Returns the number of arcs that the row adds. */
HOST_DEVICE unsigned mark_row(const csr_view *graph, const uint32_t *vertex_of_slot, packed_edge row,
                              bool both_ways)
{
    if (edge_is_loop(row)) {
        return 0;
    }
    uint32_t from = vertex_of_slot[edge_first(row)];
    uint32_t to = vertex_of_slot[edge_second(row)];
    unsigned added = mark_arc(graph, from, to);
    return both_ways ? added + mark_arc(graph, to, from) : added;
}

/* Padded for atomic_or_byte(). */
HOST_DEVICE uint64_t direction_bytes(uint64_t edge_count)
{
    return round_up(2 * edge_count, 4);
}
