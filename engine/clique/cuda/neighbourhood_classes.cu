#include "engine/clique/cuda/neighbourhood_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

struct size_classifier {
    csr_view graph;
    size_limits limits;

    __device__ uint8_t operator()(uint32_t root) const
    {
        uint32_t size = out_degree_of(&graph, root);
        uint8_t smallest = unbounded_class;
#pragma unroll
        for (int index = unbounded_class - 1; index >= 0; index--) {
            smallest = size <= limits.most[index] ? index : smallest;
        }
        return size < limits.least ? no_class : smallest;
    }
};

const preloaded_kernels preloaded(classify_roots<size_classifier>);

} // namespace

size_classes classify_by_size(cuda_graph &graph, const size_limits &limits)
{
    return {graph, size_classifier{graph.view, limits}};
}

} // namespace gmine
