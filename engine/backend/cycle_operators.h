/* Cycles, from the wedges below each root. */
#pragma once

#include "count128.h"
#include "graph.h"

typedef struct cycle_operators {
    gmine_status (*count_four_cycles)(gmine_graph *graph, count128 *cycles);
} cycle_operators;
