/* K-clique listing that counts for each vertex. Each chosen member gets the cliques found below it. The last
 * two vertices are not chosen: a candidate lies in one clique for each of its neighbours among the
 * candidates. */
#pragma once

#include "engine/clique/cliques.h"
#include "engine/clique/root_view.h"

/* For `wanted` of at least 2, returns whether it has counted the set's cliques and credited its members. */
typedef bool (*set_counter)(const root_view *view, void *state, const set_word *set, unsigned wanted,
                            uint32_t column, uint64_t *cliques);

LANE_FUNCTION uint64_t credit_edges(const root_view *view, const set_word *set, uint32_t column)
{
    uint64_t ends = 0;
    for (uint32_t x = 0; x < view->words; x++) {
        for (set_word own = own_bits(set[x]); own; own &= own - 1) {
            uint32_t member = SET_BITS * x + lowest_one(own);
            uint32_t degree = members_shared(view, set, row_of_member(view, member));
            credit_member(view, member, column, degree);
            ends += degree;
        }
    }
    return lanes_total(ends) / 2;
}

/* Takes the set's lowest member out of it, and writes those that it is joined to. */
LANE_FUNCTION uint32_t choose_lowest(const root_view *view, set_word *set, set_word *joined)
{
    uint32_t first = 0;
    while (!set[first]) {
        first++;
    }
    uint32_t member = SET_BITS * first + lowest_one(set[first]);
    lanes_sync();
    for (uint32_t x = own_lane(); x < view->words; x += LANES) {
        set[x] &= x == first ? set[x] - 1 : set[x];
        joined[x] = set[x] & row_of_member(view, member)[x];
    }
    lanes_sync();
    return member;
}

/* The cliques of `wanted` members in the first of `sets`, which has room for one at each level. `shortcut` is
 * asked at every set. Their number cannot wrap, since each step finds few. */
LANE_FUNCTION uint64_t credit_cliques(const root_view *view, set_word *sets, unsigned wanted, uint32_t column,
                                      set_counter shortcut, void *state)
{
    uint32_t chosen[MAX_LISTING_SIZE];
    uint64_t found[MAX_LISTING_SIZE];
    unsigned level = 0;
    found[0] = 0;
    for (;;) {
        set_word *set = sets + (uint64_t)level * view->words;
        uint64_t cliques = 0;
        if (members_shared(view, set, set) >= wanted - level &&
            !shortcut(view, state, set, wanted - level, column, &cliques)) {
            if (wanted - level > 2) {
                chosen[level] = choose_lowest(view, set, set + view->words);
                found[++level] = 0;
                continue;
            }
            cliques = credit_edges(view, set, column);
        }
        cliques += found[level];
        if (!level--) {
            return cliques;
        }
        found[level] += cliques;
        credit_member(view, chosen[level], column, own_lane() ? 0 : cliques);
    }
}
