/* Sets of a root's out-neighbours, its members, for code that is written once. A warp's lanes share each word
 * of a set, and a CPU thread is the only lane. All lanes take the same branches. Each back end defines these,
 * and is included first:
 *
 *   LANE_FUNCTION, set_word, LANES
 *   own_lane(), own_bits(word)        the lane's number, and its part of a word
 *   lanes_sync(), lanes_any(condition), lanes_total(value)
 *   set_shared_bit(word, bit)         where other threads may set bits too
 */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/sink.h"

enum { SET_BITS = 8 * sizeof(set_word) };

/* A root's neighbourhood as a symmetric bit matrix. */
typedef struct {
    uint32_t root, size, words;
    const uint32_t *members;
    const set_word *rows;

    /* Where counts by vertex go. A CPU thread keeps its own, with a row for each member and then the root's.
     */
    row_counters counters;
    count128 *own_counts;
} root_view;

LANE_FUNCTION const set_word *row_of_member(const root_view *view, uint32_t member)
{
    return view->rows + (uint64_t)member * view->words;
}

LANE_FUNCTION uint32_t members_shared(const root_view *view, const set_word *a, const set_word *b)
{
    uint32_t count = 0;
    for (uint32_t x = 0; x < view->words; x++) {
        count += count_ones(a[x] & b[x]);
    }
    return count;
}

/* The member `size` is the root. */
LANE_FUNCTION void credit_member(const root_view *view, uint32_t member, uint32_t column, count128 amount)
{
#ifdef __CUDACC__
    row_counters_add(&view->counters, member < view->size ? view->members[member] : view->root, column,
                     amount);
#else
    view->own_counts[(uint64_t)member * view->counters.columns + column] += amount;
#endif
}

/* For maximal cliques, each member also has a row of the root's lower neighbours that it is joined to. This
 * sets the bits of one of those. */
LANE_FUNCTION void mark_lower_neighbour(const csr_view *graph, uint32_t root, uint32_t position,
                                        set_word *rows, uint64_t row_words)
{
    uint32_t lower = graph->neighbours[graph->offsets[root] + position];
    const uint32_t *members = graph->out_neighbours + graph->out_offsets[root];
    uint32_t member = out_degree_of(graph, root);
    for (uint64_t edge = graph->out_offsets[lower + 1] - 1; member && graph->out_neighbours[edge] > root;) {
        uint32_t other = graph->out_neighbours[edge];
        if (members[member - 1] == other) {
            set_shared_bit(rows + (member - 1) * row_words + position / SET_BITS, position % SET_BITS);
        }
        edge -= members[member - 1] <= other;
        member -= members[member - 1] >= other;
    }
}
