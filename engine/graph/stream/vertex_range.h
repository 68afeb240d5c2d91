/* Consecutive vertices whose lists and columns have been copied to job memory.
 *
 * Each pointer is moved back by the number of the range's first item. So code reads a range with the graph's
 * own numbers of vertices, edges and arcs, and the whole graph is just one more range. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

typedef enum { BY_VERTEX, BY_EDGE, BY_ARC, ITEM_KINDS } item_kind;

enum { MAX_RANGE_COLUMNS = 136 };

/* The bit matrices of the roots' neighbourhoods, row by row. Roots with too few out-neighbours have none. */
typedef struct {
    uint64_t *starts; /* By root, in words from 0. */
    uint32_t *words;
    bool are_symmetric; /* Otherwise a row has only the bits above its own number. */
} range_matrices;

typedef struct vertex_range {
    uint64_t first[ITEM_KINDS], end[ITEM_KINDS];
    csr_view lists;
    void *columns[MAX_RANGE_COLUMNS]; /* In the places that its contents gave them. */
    range_matrices matrices;
    struct sweep *sweep;
} vertex_range;

static inline vertex_range whole_range(const csr_view *graph)
{
    vertex_range range = {{0, 0, 0},
                          {graph->vertex_count, graph->edge_count, 2 * graph->edge_count},
                          *graph,
                          {NULL},
                          {NULL, NULL, false},
                          NULL};
    return range;
}

/* The roots of an operator that also serves streamed work. */
static inline vertex_range roots_of(work_unit work, const csr_view *graph)
{
    return work.range ? *work.range : whole_range(graph);
}

HOST_DEVICE uint64_t range_size(const vertex_range *range, item_kind kind)
{
    return range->end[kind] - range->first[kind];
}

HOST_DEVICE bool range_has(const vertex_range *range, uint32_t vertex)
{
    return vertex - range->first[BY_VERTEX] < range_size(range, BY_VERTEX);
}

/* The lower end of an edge, or the tail of an arc. */
HOST_DEVICE uint32_t owner_in(const vertex_range *range, item_kind kind, uint64_t item)
{
    const uint64_t *offsets = kind == BY_EDGE ? range->lists.out_offsets : range->lists.offsets;
    uint64_t first = range->first[BY_VERTEX];
    return (uint32_t)(first + segment_of(offsets + first, range_size(range, BY_VERTEX), item));
}

HOST_DEVICE uint64_t *words_in(const vertex_range *range, unsigned column)
{
    return (uint64_t *)range->columns[column];
}

HOST_DEVICE uint64_t matrix_words_for(uint64_t out_neighbours)
{
    return out_neighbours < 2 ? 0 : out_neighbours * divide_up(out_neighbours, 32);
}

/* For an array that holds only the items from `first` on. */
static inline void *moved_back(void *array, uint64_t first, size_t item_bytes)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the result lies outside the object. */
    return (void *)((uintptr_t)array - first * item_bytes);
}
