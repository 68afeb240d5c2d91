// The joins of streamed cliques, by the same kernels that serve a whole graph.
#pragma once

#include "engine/clique/streamed/range_steps.h"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

// In small_cliques.cu and root_matrices.cu.
void join_and_count(cuda_graph &graph, const clique_step_plan &plan, work_unit work, result_sink sink);
void join_into_matrices(cuda_graph &graph, const clique_step_plan &plan, work_unit work);

} // namespace gmine
