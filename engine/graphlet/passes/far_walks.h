/* The closed walks of five steps over one edge opposite their root, as cycles.h describes them. */
#pragma once

#include "engine/runtime/passes/key_table.h"

/* Totals count mappings: a copy once for each automorphism. */
enum { FIVE_CYCLE_AUTOMORPHISMS = 10 };

/* The wedges that reach each end without passing the other. */
typedef struct {
    uint64_t to_low, to_high;
} far_walks;

/* From the table's counts for the ends, in which the root's neighbours are marked. */
GROUP_FUNCTION far_walks walks_over(uint32_t low_count, uint32_t high_count)
{
    far_walks walks = {low_count / MARKED_UNIT - (high_count & MARK),
                       high_count / MARKED_UNIT - (low_count & MARK)};
    return walks;
}
