#include "neighbourhood_classes.cuh"

namespace gmine
{

root_classes classify_by_size(cuda_graph &graph, const size_limits &limits)
{
    return {graph, [view = graph.view, limits] __device__(uint32_t root) -> uint8_t {
                uint32_t size = upper_degree_of(&view, root);
                uint8_t smallest = unbounded_class;
#pragma unroll
                for (int index = unbounded_class - 1; index >= 0; index--) {
                    smallest = size <= limits.most[index] ? index : smallest;
                }
                return size < limits.least ? no_class : smallest;
            }};
}

} // namespace gmine
