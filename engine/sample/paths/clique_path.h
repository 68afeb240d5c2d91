/* One random path down the search for cliques: a root, and then ever one more of the vertices that are joined
 * to all so far. It has a value for each size that it reaches. */
#pragma once

#include "engine/graph/hub_bitmap.h"
#include "prims/draws.h"

/* The largest cliques lie at the few roots with the most out-neighbours. So each out-degree that occurs is
 * drawn equally often, and then one of its roots. */
typedef struct {
    csr_view graph;
    uint32_t min_size, max_size;
    uint32_t *roots;         /* By rising out-degree. */
    uint32_t *degree_starts; /* In those, and then their number. */
    uint32_t degree_count;
    uint32_t *sets; /* For each path, a bit for each out-neighbour of its root. */
    uint32_t set_words;
} clique_paths;

HOST_DEVICE uint32_t member_at(const uint32_t *set, uint32_t place)
{
    uint32_t word = 0;
    for (; place >= count_ones(set[word]); word++) {
        place -= count_ones(set[word]);
    }
    uint32_t bits = set[word];
    for (; place; place--) {
        bits &= bits - 1;
    }
    return 32 * word + lowest_one(bits);
}

/* Returns how many are left. */
HOST_DEVICE uint32_t keep_neighbours(const csr_view *graph, const uint32_t *members, uint32_t *set,
                                     uint32_t words, uint32_t vertex)
{
    uint32_t kept = 0;
    for (uint32_t word = 0; word < words; word++) {
        for (uint32_t left = set[word]; left; left &= left - 1) {
            if (!listed_arcs_between(graph, false, vertex, members[32 * word + lowest_one(left)])) {
                set[word] &= ~(left & -left);
            }
        }
        kept += count_ones(set[word]);
    }
    return kept;
}

HOST_DEVICE void follow_clique_path(const clique_paths *paths, random_draws *draws, uint64_t item,
                                    double *values)
{
    const uint32_t *starts = paths->degree_starts + draw_below(draws, paths->degree_count);
    uint32_t root = paths->roots[starts[0] + draw_below(draws, starts[1] - starts[0])];
    const uint32_t *members = paths->graph.out_neighbours + paths->graph.out_offsets[root];
    uint32_t *set = paths->sets + item * paths->set_words;
    uint32_t count = out_degree_of(&paths->graph, root);
    uint32_t words = (uint32_t)divide_up(count, 32);
    for (uint32_t word = 0; word < words; word++) {
        set[word] = UINT32_MAX >> (32 - min_u32(32, count - 32 * word));
    }
    double value = (double)paths->degree_count * (starts[1] - starts[0]);
    for (uint32_t size = 1;; size++) {
        if (size >= paths->min_size) {
            values[size - paths->min_size] = value;
        }
        if (!count || size == paths->max_size || size + count < paths->min_size) {
            return;
        }
        /* The vertices above the root are drawn in any order. */
        value = value / size * count;
        if (size + 1 < paths->max_size) {
            uint32_t next = members[member_at(set, (uint32_t)draw_below(draws, count))];
            count = keep_neighbours(&paths->graph, members, set, words, next);
        }
    }
}
