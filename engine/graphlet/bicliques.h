/* The shapes that consist of wedges between the same two vertices. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/count128.h"

typedef struct wedge_operators {
    gmine_status (*count_four_cycles)(gmine_graph *graph, count128 *cycles);

    /* Copies of K2,3, whose root is the higher of the two vertices of degree 3. */
    gmine_status (*count_k23)(gmine_graph *graph, count128 *copies);
} wedge_operators;
