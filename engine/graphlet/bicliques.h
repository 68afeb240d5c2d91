/* The bicliques K2,t: t wedges with the same two endpoints. K2,2 is the 4-cycle.
 *
 * Idea: for a root u, count the wedges u-v-w by their endpoint w, for each w below u. With c of them, the
 * pair is in C(c, t) bicliques, so each wedge adds C(earlier wedges to w, t - 1). A 4-cycle has two such
 * pairs, and is counted at its highest vertex alone by taking only the centres v below the root too. This is
 * the 4-cycle counter of ESCAPE (Pinar, Seshadhri, Vishal, WWW 2017). */
#pragma once

#include "engine/graph/stream/endpoint_lists.h"

BEGIN_C_LINKAGE

typedef struct {
    unsigned centres; /* The t, from 2 up. */

    /* For streamed work, which only a GPU's operator serves: the wedges run from these roots to these
     * endpoints. */
    const vertex_range *roots;
    const endpoint_lists *endpoints;
} biclique_plan;

/* Adds the bicliques that a wedge completes with the earlier ones, for t from 3 up. The first case is the
 * common one and has no branch to guess; it cannot wrap, since there are fewer than 2^64 wedges. */
HOST_DEVICE count128 add_completed(count128 sum, uint32_t earlier, unsigned centres)
{
    if (centres == 3) {
        return sum + (uint64_t)earlier * (earlier - 1) / 2;
    }
    return earlier < centres - 1 ? sum : count_add(sum, count_choose(earlier, centres - 1));
}

static inline const char *biclique_stage(unsigned centres)
{
    return centres == 2 ? "counting 4-cycles" : "counting common neighbours";
}

/* One count: the non-induced copies at the work's roots. */
DECLARE_OPERATOR(count_bicliques, biclique_plan)

END_C_LINKAGE
