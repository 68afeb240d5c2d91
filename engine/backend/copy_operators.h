/* For the jobs that rearrange a graph on the host, wherever it lives. */
#pragma once

#include "engine/graph/graph.h"

typedef struct copy_operators {
    /* Fills whichever of the target's offsets, neighbours, upper lists and directions are not NULL. */
    gmine_status (*copy_lists)(gmine_graph *graph, const csr_view *target);
} copy_operators;
