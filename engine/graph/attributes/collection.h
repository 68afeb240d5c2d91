/* Several graphs that are kept as one, their disjoint union. Each has a run of slots, and ids of its own. */
#pragma once

#include "engine/graph/attributes/name_table.h"
#include "prims/binary_search.h"

/* A zeroed one stands for a single graph. The array comes from host_allocate(). */
typedef struct {
    uint32_t count;
    uint64_t *first_slots; /* By graph, and one more. Every slot is a vertex. */
    name_table names;
} graph_collection;

static inline uint32_t graph_of_slot(const graph_collection *collection, uint32_t slot)
{
    return (uint32_t)segment_of(collection->first_slots, collection->count, slot);
}
