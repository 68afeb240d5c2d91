/* For a vertex, everything two edges away, with the number of common neighbours.
 *
 * A table has two slots for each wedge, so it cannot fill up. If that comes to one for each vertex, vertices
 * are their own slots.
 *
 * The graphlet passes count the same thing, with the same probing, in the other layout of key_table.h. These
 * tables outlast their task, are read at random from main memory and serve as lists of candidates, so a
 * vertex lies beside its count: two arrays would double the cache misses. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/integers.h"
#include "prims/linear_probing.h"

typedef struct __attribute__((aligned(8))) {
    uint32_t vertex;
    uint32_t common;
} pair_slot;

/* A GPU reads two slots at once, so its searches start at even ones, as all tables do. */
#ifdef __CUDACC__
enum { SLOTS_PER_READ = 2 };
#else
enum { SLOTS_PER_READ = 1 };
#endif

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

HOST_DEVICE uint64_t largest_pair_table(uint32_t vertex_count)
{
    return round_up(vertex_count, 2);
}

/* Through every `stride`th neighbour from `first` on, or any number that makes the table dense. */
HOST_DEVICE uint64_t wedges_of_owner(const csr_view *graph, uint32_t owner, unsigned first, unsigned stride)
{
    uint64_t wedges = 0;
    for (uint64_t i = graph->offsets[owner] + first;
         i < graph->offsets[owner + 1] && 2 * wedges < graph->vertex_count; i += stride) {
        wedges += degree_of(graph, graph->neighbours[i]);
    }
    return wedges;
}

HOST_DEVICE uint32_t slots_for_wedges(const csr_view *graph, uint64_t wedges)
{
    return (uint32_t)min_u64(2 * wedges, largest_pair_table(graph->vertex_count));
}

HOST_DEVICE uint32_t pair_table_size(const csr_view *graph, uint32_t owner)
{
    return slots_for_wedges(graph, wedges_of_owner(graph, owner, 0, 1));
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
    return table.size >= vertex_count ? vertex
                                      : SLOTS_PER_READ * home_slot(vertex, table.size / SLOTS_PER_READ);
}

HOST_DEVICE probed_keys pair_keys(pair_table table)
{
    probed_keys keys = {(uint32_t *)table.slots, sizeof(pair_slot) / sizeof(uint32_t), table.size, NO_VERTEX};
    return keys;
}

HOST_DEVICE void pair_table_add(pair_table table, uint32_t vertex_count, uint32_t vertex)
{
    uint32_t slot = first_pair_slot(table, vertex_count, vertex);
    bool was_there = probe_insert(pair_keys(table), vertex, &slot);
#ifdef __CUDA_ARCH__
    if (was_there) {
        atomicAdd(&table.slots[slot].common, 1);
    }
#else
    table.slots[slot].common += was_there;
#endif
}

#ifdef __CUDACC__
/* A slot and the other of its two. */
static __device__ inline uint4 two_pair_slots(pair_table table, uint32_t slot)
{
    return __ldg((const uint4 *)table.slots + slot / 2);
}

/* Goes on with a search that has read `two` at this slot. */
static __device__ inline uint32_t pair_table_find_from(pair_table table, uint32_t vertex, uint32_t slot,
                                                       uint4 two)
{
    while (two.x != vertex && two.z != vertex && max(two.x, two.z) != NO_VERTEX) {
        slot = slot + 2 == table.size ? 0 : slot + 2;
        two = two_pair_slots(table, slot);
    }
    return (two.x == vertex ? two.y : 0) | (two.z == vertex ? two.w : 0);
}
#endif

HOST_DEVICE uint32_t pair_table_find(pair_table table, uint32_t vertex_count, uint32_t vertex)
{
    uint32_t slot = first_pair_slot(table, vertex_count, vertex);
#ifdef __CUDA_ARCH__
    return pair_table_find_from(table, vertex, slot, two_pair_slots(table, slot));
#else
    return probe_find(pair_keys(table), vertex, &slot) ? table.slots[slot].common : 0;
#endif
}
