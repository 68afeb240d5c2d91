#include "engine/clique/cuda/neighbourhood_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

struct size_classifier {
    csr_view graph;
    size_limits limits;
    uint32_t first_probed, end_probed;

    __device__ root_size operator()(uint32_t root) const
    {
        uint32_t size = out_degree_of(&graph, root);
        return {size < limits.least || !has_middle_corner(root, size) ? no_class
                                                                      : smallest_class(size, limits.most)};
    }

    __device__ bool has_middle_corner(uint32_t root, uint32_t size) const
    {
        if (!first_probed && end_probed >= graph.vertex_count) {
            return true;
        }
        const uint32_t *list = graph.out_neighbours + graph.out_offsets[root];
        uint32_t place = lower_bound_in_list(list, size - 1, first_probed);
        return place + 1 < size && list[place] < end_probed;
    }
};

const preloaded_kernels preloaded(classify_roots<size_classifier>);

} // namespace

size_classes classify_by_size(cuda_graph &graph, const root_choice &choice, const size_limits &limits)
{
    return {graph.memory, static_cast<uint32_t>(range_size(&choice.range, BY_VERTEX)), choice.roots,
            size_classifier{choice.range.lists, limits, choice.first_probed, choice.end_probed},
            choice.range.first[BY_VERTEX]};
}

} // namespace gmine
