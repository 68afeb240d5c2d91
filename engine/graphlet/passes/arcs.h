/* Arcs, and the columns and products that are read on them. */
#pragma once

#include "engine/graphlet/columns.h"
#include "prims/binary_search.h"

typedef struct {
    uint32_t tail, head;
    uint64_t number, reverse;
} full_arc;

HOST_DEVICE uint64_t reverse_of(const graphlet_columns *columns, uint64_t arc)
{
    return columns->graph.offsets[columns->graph.neighbours[arc]] + columns->reverse_positions[arc];
}

HOST_DEVICE full_arc arc_from(const graphlet_columns *columns, uint32_t tail, uint64_t number)
{
    full_arc arc = {tail, columns->graph.neighbours[number], number, reverse_of(columns, number)};
    return arc;
}

/* The arcs of the same tail that lead to higher vertices. */
HOST_DEVICE uint64_t arcs_above(const csr_view *graph, uint32_t tail, uint64_t arc)
{
    return graph->offsets[tail + 1] - arc - 1;
}

HOST_DEVICE uint64_t *arc_column(const graphlet_columns *columns, unsigned column)
{
    return columns->arc_columns + 2 * columns->graph.edge_count * column;
}

HOST_DEVICE uint64_t *vertex_column(const graphlet_columns *columns, unsigned column)
{
    return columns->vertex_columns + (uint64_t)columns->graph.vertex_count * column;
}

/* Skips a column that is not wanted. An amount may be negative, modulo 2^64. */
HOST_DEVICE void add_to_column(uint64_t *column, uint64_t index, uint64_t amount)
{
    if (column && amount) {
        atomic_add_u64(column + index, amount);
    }
}

/* A graphlet's factors place at most three vertices, and a larger pattern has a closed form only if its sum
 * fits. The arc's reverse is looked up only if it is read. */
HOST_DEVICE count128 product_at(const graphlet_columns *columns, const column_product *hom, uint32_t tail,
                                uint64_t arc)
{
    count128 value = 1;
    for (unsigned i = 0; i < hom->count; i++) {
        column_factor part = hom->factors[i];
        if (part.place == AT_TAIL || part.place == AT_HEAD) {
            value *= vertex_column(
                columns, part.column)[part.place == AT_TAIL ? tail : columns->graph.neighbours[arc]];
        } else {
            value *=
                arc_column(columns, part.column)[part.place == AT_REVERSE ? reverse_of(columns, arc) : arc];
        }
    }
    return value;
}

HOST_DEVICE uint32_t common_count(const graphlet_columns *columns, uint64_t arc)
{
    return (uint32_t)(columns->common_starts[arc + 1] - columns->common_starts[arc]);
}

HOST_DEVICE uint32_t *common_neighbours_of(const graphlet_columns *columns, uint64_t arc)
{
    return columns->common_neighbours + columns->common_starts[arc];
}

/* The arc from this arc's head to a common neighbour of its ends. */
HOST_DEVICE uint64_t head_to_common(const graphlet_columns *columns, uint64_t arc, uint64_t common)
{
    return columns->graph.offsets[columns->graph.neighbours[arc]] +
           common_neighbours_of(columns, reverse_of(columns, arc))[common];
}

/* The paths root-centre-endpoint that end below the root, over its first `centres` neighbours. */
HOST_DEVICE uint64_t wedges_below(const graphlet_columns *columns, uint32_t root, uint32_t centres)
{
    const uint32_t *reverse_positions = columns->reverse_positions + columns->graph.offsets[root];
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < centres; i++) {
        wedges += reverse_positions[i];
    }
    return wedges;
}
