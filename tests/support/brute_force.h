/* Counters that are obviously right, and share no code with the engine. */
#pragma once

#include "prims/pattern_id.h"
#include "tests/support/test_graph.h"

BEGIN_C_LINKAGE

typedef struct {
    bool induced, directed, labelled;
} match_rules;

/* Mappings of the pattern into the graph, over mappings of it into itself. Ignores leaves. */
uint64_t brute_force_count(const test_graph *graph, const pattern_id *pattern, match_rules rules);

/* Whether pattern vertex i can be vertices[i], for the first `count` of them. */
bool is_mapping(const test_graph *graph, const pattern_id *pattern, match_rules rules,
                const uint32_t *vertices, unsigned count);

/* The vertex sets of this size that are connected. Ignores leaves. */
uint64_t brute_force_connected_sets(const test_graph *graph, unsigned size);

/* Non-induced counts from the common neighbours of each pair, for graphs too large for the above. */
typedef struct {
    uint64_t triangles, paths, tailed_triangles, cycles, diamonds, cliques, k23s, k24s;
} pair_counts;

pair_counts count_by_pairs(const test_graph *graph);

END_C_LINKAGE
