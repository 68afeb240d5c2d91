// The parts of cuda_cliques that have files of their own.
#pragma once

#include "engine/clique/cliques.h"

namespace gmine
{

gmine_status descend_to_cliques(gmine_graph *graph, unsigned size, count128 *cliques);
gmine_status pivot_to_cliques(gmine_graph *graph, const leaf_layout *layout, count_total *cells,
                              bool *too_deep);

} // namespace gmine
