// Which of the products of bit_products.cuh counts a graph's cliques.
#pragma once

#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

// Turing cannot AND bits on its tensor cores, and Blackwell only imitates that, unpacking anew for each tile.
inline bool multiplies_integers(tensor_input setting, int capability_major)
{
    return setting == TENSOR_AUTO ? capability_major < 8 || capability_major > 9 : setting == TENSOR_INTEGERS;
}

inline bool multiplies_integers(const cuda_graph &graph)
{
    return multiplies_integers(graph.graph.placement->settings.tensor_cores,
                               graph.device.description.capability_major);
}

} // namespace gmine
