/* The last two steps of an expansion at once, where both are canonical and ask nothing of labels or
 * direction.
 *
 * Idea: a row's valid candidates are siblings. Two steps add either two siblings, or one and a leaf that
 * hangs on it alone. So count the siblings by their links to the row, multiply those counts in pairs, and
 * take each sibling's degree for its leaves. That is wrong only for the edges among the row's neighbours, and
 * those are found from the short lists of out-neighbours. Neither step is written, and no hub's list is read
 * twice. */
#pragma once

#include "engine/expand/embedding.h"
#include "engine/packed/packed_counters.h"

BEGIN_C_LINKAGE

enum { MAX_SIBLING_PARENTS = 5 };

typedef struct {
    csr_view graph;
    table_view table;
    uint32_t level; /* Every step up to it has added a vertex. */
    uint64_t row_count;
    pattern_packing packing;
    packed_counters counters;
} sibling_plan;

/* Its table for each row has this many cells, whatever the row's candidates. */
HOST_DEVICE uint32_t sibling_cells(unsigned level)
{
    return 4U << 2 * level;
}

/* A task is a row. The plan holds the sink. There must be fewer than 2^32 edges. */
DECLARE_OPERATOR(count_sibling_pairs, sibling_plan)

END_C_LINKAGE
