/* The counts in a streamed column. They have 32 bits where that is sure to do, which halves the bytes that a
 * range takes and so about quarters those that are copied. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/atomics.h"

/* A column's further vertices are connected, so two of them are the ends of an arc. */
static inline bool cells_are_narrow(const graph_facts *facts, unsigned further_vertices)
{
    return further_vertices < 2 || (further_vertices == 2 && 2 * facts->edge_count <= UINT32_MAX);
}

HOST_DEVICE unsigned cell_bytes(bool is_narrow)
{
    return is_narrow ? sizeof(uint32_t) : sizeof(uint64_t);
}

typedef struct {
    void *cells;
    bool is_narrow;
} cell_column;

HOST_DEVICE uint64_t cell_at(cell_column column, uint64_t index)
{
    return column.is_narrow ? ((const uint32_t *)column.cells)[index]
                            : ((const uint64_t *)column.cells)[index];
}

HOST_DEVICE void add_to_cell(cell_column column, uint64_t index, uint64_t amount)
{
    if (amount && column.is_narrow) {
        atomic_add_u32((uint32_t *)column.cells + index, (uint32_t)amount);
    } else if (amount) {
        atomic_add_u64((uint64_t *)column.cells + index, amount);
    }
}
