/* For a vertex, everything two edges away, with the number of neighbours that the two share.
 *
 * A table has two slots for each wedge, so it cannot fill up. If that comes to one for each vertex, vertices
 * are their own slots. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/integers.h"

#define NO_VERTEX UINT32_MAX

typedef struct __attribute__((aligned(8))) {
    uint32_t vertex;
    uint32_t common;
} pair_slot;

/* The tables of a range of vertices, end to end. */
typedef struct {
    const uint64_t *starts; /* For every vertex, and one more. */
    pair_slot *slots;
    uint64_t first_slot; /* The start of the range's first table. */
} pair_tables;

typedef struct {
    pair_slot *slots;
    uint32_t size;
} pair_table;

/* The count starts at 1, so that claiming the slot is all that most wedges need. */
HOST_DEVICE pair_slot empty_pair_slot(void)
{
    pair_slot empty = {NO_VERTEX, 1};
    return empty;
}

HOST_DEVICE uint32_t pair_table_size(const csr_view *graph, uint32_t owner)
{
    uint64_t size = 0;
    for (uint64_t i = graph->offsets[owner]; i < graph->offsets[owner + 1] && size < graph->vertex_count;
         i++) {
        size += 2 * (uint64_t)degree_of(graph, graph->neighbours[i]);
    }
    return (uint32_t)min_u64(size, graph->vertex_count);
}

HOST_DEVICE pair_table pair_table_of(const pair_tables *tables, uint32_t owner)
{
    uint64_t start = tables->starts[owner];
    pair_table table = {tables->slots + (start - tables->first_slot),
                        (uint32_t)(tables->starts[owner + 1] - start)};
    return table;
}

HOST_DEVICE uint32_t first_pair_slot(pair_table table, uint32_t vertex_count, uint32_t vertex)
{
    uint32_t hash = vertex * 0x9e3779b1U;
    return table.size == vertex_count ? vertex : (uint32_t)((uint64_t)hash * table.size >> 32);
}

/* On the CPU a table is filled by one thread. */
HOST_DEVICE void pair_table_add(pair_table table, uint32_t vertex_count, uint32_t vertex)
{
    for (uint32_t i = first_pair_slot(table, vertex_count, vertex);; i = i + 1 == table.size ? 0 : i + 1) {
        pair_slot *slot = table.slots + i;
#ifdef __CUDA_ARCH__
        uint32_t found = atomicCAS(&slot->vertex, NO_VERTEX, vertex);
        if (found == vertex) {
            atomicAdd(&slot->common, 1);
        }
#else
        uint32_t found = slot->vertex;
        slot->vertex = found == NO_VERTEX ? vertex : found;
        slot->common += found == vertex;
#endif
        if (found == vertex || found == NO_VERTEX) {
            return;
        }
    }
}

HOST_DEVICE uint32_t pair_table_find(pair_table table, uint32_t vertex_count, uint32_t vertex)
{
    for (uint32_t i = first_pair_slot(table, vertex_count, vertex);; i = i + 1 == table.size ? 0 : i + 1) {
        pair_slot slot = table.slots[i];
        if (slot.vertex == vertex || slot.vertex == NO_VERTEX) {
            return slot.vertex == vertex ? slot.common : 0;
        }
    }
}
