#include "operators.cuh"

namespace gmine
{

const backend cuda_operators = []() noexcept {
    backend operators{};
    operators.count_triangles = count_triangles;
    operators.sum_edge_terms = sum_edge_terms;
    operators.count_four_cycles = count_four_cycles;
    return operators;
}();

} // namespace gmine
