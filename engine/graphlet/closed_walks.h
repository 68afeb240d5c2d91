/* The closed walks of six or seven steps, which are the homomorphisms of those cycles.
 *
 * Idea: take each walk at its highest vertex, the root, and push the numbers of walks from there along the
 * edges below it, instead of following them. A hub is then crossed only by the few roots above it, and at
 * most once a step. With w2(x) and w3(x) for the walks of two and three steps from the root to x that stay
 * below it, the walks that first come back to the root after 2 to 7 steps are
 *
 *   e2 = its lower neighbours    e3 = sum of w2 over those    e4 = sum of w2^2    e5 = sum of w2 w3
 *   e6 = sum of w3^2             e7 = sum over the arcs x-y of w3(x) w3(y)
 *
 * A closed walk is a row of such excursions, and may start at any step of the first:
 *
 *   walks6(root) = 6 e6 + 6 e2 e4 + 3 e3^2 + 2 e2^3
 *   walks7(root) = 7 (e7 + e2 e5 + e3 e4 + e2^2 e3)
 *
 * Limits: the graph is read in place, and a thread group may need 12 bytes for each vertex. */
#pragma once

#include "engine/graph/operator.h"

BEGIN_C_LINKAGE

enum { SHORTEST_CLOSED_WALK = 6, LONGEST_CLOSED_WALK = 7 };

typedef struct {
    csr_view graph;
    uint32_t length;
} closed_walk_plan;

/* One count: the closed walks whose highest vertex is among the work's roots. */
DECLARE_OPERATOR(count_closed_walks, closed_walk_plan)

END_C_LINKAGE
