/* The census with direction, labels or both, by closed forms.
 *
 * Idea: every connected pattern but a cycle and a clique has two vertices that are not joined, and that both
 * hang on the rest, which is connected. So for each connected set of two vertices less, count its neighbours
 * by type, and multiply those counts in pairs. No star and no path is visited. A pair may be joined after
 * all, and is then part of a denser pattern, so the counts are settled from the densest down (equations.h).
 * Cycles and cliques have passes of their own. At 4 vertices this is the method of Rossi et al.
 * (Heterogeneous Graphlets, TKDD 2020).
 *
 * Limits: 5 vertices take a step for every wedge, which is quadratic in a hub's degree. A pattern must fit a
 * word with its labels. */
#pragma once

#include "engine/packed/packed_list.h"
#include "engine/runtime/cost_model.h"

enum { MAX_TYPED_SIZE = 5 };

bool typed_census_applies(const graph_facts *facts, pattern_packing packing);
time_estimate typed_census_time(const graph_facts *facts, pattern_packing packing);

/* Host arrays by vertex. */
typedef struct {
    const uint32_t *labels; /* NULL for the graph's own. */
    const uint32_t *graphs; /* If the packing has bits for them. */
} vertex_types;

/* Fills an empty list with the induced counts that its packing asks for, merged and summed over the ranks. */
gmine_status typed_census(const gmine_graph *graph, vertex_types types, work_unit work, packed_list *census);
