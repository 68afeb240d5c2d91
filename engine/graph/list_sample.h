/* Samples of neighbour lists on the host, from which methods estimate their time.
 *
 * A random path down a method's own search stands for as many others as it had choices (Knuth, Math. Comp.
 * 1975). Paths prefer vertices of high degree, which is where the work is. */
#pragma once

#include "engine/graph/hub_bitmap.h"
#include "prims/strata.h"

/* The seconds that it takes to get the lists; infinite if the host has no room for them. */
double seconds_to_borrow_lists(const gmine_graph *graph);

/* The whole CSR, with labels. Unlike host_lists_borrow(), it neither copies lists that a GPU has left on the
 * host nor charges a mapped file, of which a sample reads little. Return it even after a failure. The graph
 * must not move until then. */
gmine_status sample_lists_borrow(const gmine_graph *graph, csr_view *lists);
void sample_lists_return(const gmine_graph *graph, csr_view *lists);

/* A short list is read whole, since few of its items may pass a test. */
enum { LONGEST_WHOLE_LIST = 32 };

static inline strata strata_of_list(uint32_t length, random_draws *draws)
{
    return strata_of(length, length <= LONGEST_WHOLE_LIST ? LONGEST_WHOLE_LIST : 2, draws);
}

static inline const uint32_t *neighbours_of_vertex(const csr_view *graph, uint32_t vertex)
{
    return graph->neighbours + graph->offsets[vertex];
}

static inline uint32_t neighbours_below_vertex(const csr_view *graph, uint32_t vertex, uint32_t bound)
{
    return lower_bound_in_list(neighbours_of_vertex(graph, vertex), degree_of(graph, vertex), bound);
}

/* Picks one of the common neighbours of `count` vertices that lie below `end`. */
static inline weighted_pick sample_common_neighbours(const csr_view *graph, const uint32_t *vertices,
                                                     unsigned count, uint32_t end, random_draws *draws)
{
    uint32_t lowest = NO_VERTEX;
    for (unsigned i = 0; i < count; i++) {
        lowest = min_u32(lowest, vertices[i]);
    }
    const uint32_t *list = neighbours_of_vertex(graph, lowest);
    weighted_pick pick = {0};
    for (strata s = strata_of_list(neighbours_below_vertex(graph, lowest, end), draws); next_stratum(&s);) {
        bool is_common = true;
        for (unsigned i = 0; i < count && is_common; i++) {
            is_common = vertices[i] == lowest || listed_arcs_between(graph, false, vertices[i], list[s.item]);
        }
        if (is_common) {
            pick_offer(&pick, &s, list[s.item], degree_of(graph, list[s.item]));
        }
    }
    return pick;
}

/* For two that have a common neighbour below `end`, which a sample may miss. */
static inline double sample_wedges_between(const csr_view *graph, uint32_t u, uint32_t v, uint32_t end,
                                           random_draws *draws)
{
    double common = sample_common_neighbours(graph, (const uint32_t[]){u, v}, 2, end, draws).count;
    return common > 1 ? common : 1;
}
