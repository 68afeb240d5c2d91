#include "engine/clique/cuda/neighbourhood_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

struct size_classifier {
    csr_view graph;
    size_limits limits;

    __device__ root_size operator()(uint32_t root) const
    {
        uint32_t size = out_degree_of(&graph, root);
        return {size < limits.least ? no_class : smallest_class(size, limits.most)};
    }
};

const preloaded_kernels preloaded(classify_roots<size_classifier>);

} // namespace

size_classes classify_by_size(cuda_graph &graph, partition roots, const size_limits &limits)
{
    return {graph.memory, graph.facts.vertex_count, roots, size_classifier{graph.view, limits}};
}

} // namespace gmine
