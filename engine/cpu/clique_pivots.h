/* The pivoting operator of cpu_cliques. */
#pragma once

#include "engine/clique/cliques.h"

gmine_status cpu_pivot(gmine_graph *graph, const leaf_layout *layout, count_total *cells, bool *too_deep);
