/* 6-cycles, from the closed walks of six steps.
 *
 * Idea: take each walk at its highest vertex, the root, and push the numbers of walks from there along the
 * edges below it, instead of following them. A hub is then crossed only by the few roots above it, and at
 * most once a step. With w2(x) and w3(x) for the walks of two and three steps from the root to x that stay
 * below it, the walks that first come back to the root after 2, 3, 4 and 6 steps are
 *
 *   e2 = its lower neighbours     e3 = sum of w2 over those     e4 = sum of w2^2     e6 = sum of w3^2
 *
 * A closed walk is a row of such excursions, and may start at any step of the first:
 *
 *   walks(root) = 6 e6 + 6 e2 e4 + 3 e3^2 + 2 e2^3
 *
 * Those are the cycle's homomorphisms. Its quotient patterns have at most 5 vertices, and so closed forms.
 *
 * Limits: the graph is read in place, and a thread group may need 12 bytes for each vertex. */
#pragma once

#include "engine/graph/operator.h"

BEGIN_C_LINKAGE

enum { SIX_CYCLE_SIZE = 6, SIX_CYCLE_AUTOMORPHISMS = 12 };

typedef struct {
    csr_view graph;
} closed_walk_plan;

/* One count: the closed walks of six steps whose highest vertex is among the work's roots. */
DECLARE_OPERATOR(count_closed_walks, closed_walk_plan)

END_C_LINKAGE
