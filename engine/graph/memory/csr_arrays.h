/* The arrays of a CSR, for code that treats them all alike. */
#pragma once

#include "engine/graph/arc_marks.h"
#include "engine/graph/graph.h"

typedef enum {
    ARRAY_OFFSETS,
    ARRAY_OUT_OFFSETS,
    ARRAY_LABELS,
    ARRAY_OUT_NEIGHBOURS,
    ARRAY_NEIGHBOURS,
    ARRAY_DIRECTIONS,
    CSR_ARRAYS
} csr_array;

typedef struct {
    void *start;
    uint64_t bytes; /* 0 if the graph has no such array. */
} array_extent;

static inline array_extent extent_of(const csr_view *graph, csr_array array)
{
    uint64_t vertices = graph->vertex_count;
    const array_extent extents[CSR_ARRAYS] = {
        {graph->offsets, (vertices + 1) * sizeof *graph->offsets},
        {graph->out_offsets, (vertices + 1) * sizeof *graph->out_offsets},
        {graph->labels, vertices * sizeof *graph->labels},
        {graph->out_neighbours, graph->edge_count * sizeof *graph->out_neighbours},
        {graph->neighbours, 2 * graph->edge_count * sizeof *graph->neighbours},
        {graph->directions, direction_bytes(graph->edge_count)},
    };
    array_extent extent = {extents[array].start, extents[array].start ? extents[array].bytes : 0};
    return extent;
}
