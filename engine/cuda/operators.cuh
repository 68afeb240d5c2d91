// The entries of the CUDA back end; backend.h says what each does.
#pragma once

#include "backend.h"

namespace gmine
{

extern const backend cuda_operators;

gmine_status count_triangles(gmine_graph *graph, count128 *triangles);
gmine_status sum_edge_terms(gmine_graph *graph, edge_terms *sums, count128 *four_cliques);
gmine_status count_four_cycles(gmine_graph *graph, count128 *cycles);

} // namespace gmine
