/* Arcs, and the columns and products that are read on them. */
#pragma once

#include "engine/graphlet/columns.h"
#include "prims/binary_search.h"

typedef struct {
    uint32_t tail, head;
    uint64_t number, twin;
} full_arc;

HOST_DEVICE uint64_t twin_of(const graphlet_work *work, uint64_t arc)
{
    return work->graph.offsets[work->graph.neighbours[arc]] + work->twins[arc];
}

HOST_DEVICE full_arc arc_from(const graphlet_work *work, uint32_t tail, uint64_t number)
{
    full_arc arc = {tail, work->graph.neighbours[number], number, twin_of(work, number)};
    return arc;
}

HOST_DEVICE uint64_t first_upper_arc(const graph_view *graph, uint32_t vertex)
{
    return graph->offsets[vertex + 1] - upper_degree_of(graph, vertex);
}

/* The arcs of the same tail that lead to higher ranks. */
HOST_DEVICE uint64_t arcs_above(const graph_view *graph, uint32_t tail, uint64_t arc)
{
    return graph->offsets[tail + 1] - arc - 1;
}

HOST_DEVICE uint64_t *arc_column(const graphlet_work *work, unsigned column)
{
    return work->arc_columns + 2 * work->graph.edge_count * column;
}

HOST_DEVICE uint64_t *vertex_column(const graphlet_work *work, unsigned column)
{
    return work->vertex_columns + (uint64_t)work->graph.vertex_count * column;
}

/* Skips a column that is not wanted. An amount may be negative, modulo 2^64. */
HOST_DEVICE void add_to_column(uint64_t *column, uint64_t index, uint64_t amount)
{
    if (column && amount) {
        atomic_add_u64(column + index, amount);
    }
}

/* The factors place at most three vertices between them, so the result is below 2^96. The arc's twin is
 * looked up only if it is read. */
HOST_DEVICE count128 product_at(const graphlet_work *work, const product *term, uint32_t tail, uint64_t arc)
{
    count128 value = 1;
    for (unsigned i = 0; i < term->count; i++) {
        factor part = term->factors[i];
        if (part.place == AT_TAIL || part.place == AT_HEAD) {
            value *=
                vertex_column(work, part.column)[part.place == AT_TAIL ? tail : work->graph.neighbours[arc]];
        } else {
            value *= arc_column(work, part.column)[part.place == AT_TWIN ? twin_of(work, arc) : arc];
        }
    }
    return value;
}

HOST_DEVICE uint32_t apex_count(const graphlet_work *work, uint64_t arc)
{
    return (uint32_t)(work->apex_starts[arc + 1] - work->apex_starts[arc]);
}

HOST_DEVICE uint32_t *apexes_of(const graphlet_work *work, uint64_t arc)
{
    return work->apexes + work->apex_starts[arc];
}

/* The arc from this arc's head to one of its apexes. */
HOST_DEVICE uint64_t head_to_apex(const graphlet_work *work, uint64_t arc, uint64_t apex)
{
    return work->graph.offsets[work->graph.neighbours[arc]] + apexes_of(work, twin_of(work, arc))[apex];
}

/* The paths root-middle-end that end below the root, over its first `middles` neighbours. */
HOST_DEVICE uint64_t wedges_below(const graphlet_work *work, uint32_t root, uint32_t middles)
{
    const uint32_t *twins = work->twins + work->graph.offsets[root];
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < middles; i++) {
        wedges += twins[i];
    }
    return wedges;
}
