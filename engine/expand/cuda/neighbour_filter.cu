#include "engine/expand/cuda/neighbour_filter.cuh"

#include "prims/cuda/for_each_index.cuh"
#include "prims/cuda/warp.cuh"

namespace gmine
{
namespace
{

void fill(cuda_graph &graph, uint32_t *words)
{
    for_each_index(graph.device.stream, uint64_t{graph.facts.vertex_count} * warp_size,
                   [view = graph.view, words] __device__(uint64_t thread) {
                       uint32_t vertex = thread / warp_size;
                       uint64_t offset = view.offsets[vertex];
                       uint32_t degree = degree_of(&view, vertex);
                       for (uint64_t i = thread % warp_size; i <= degree; i += warp_size) {
                           filter_key key(i < degree ? view.neighbours[offset + i] : vertex);
                           atomicOr(words + filter_start(vertex, offset) + key.word(degree), key.bits());
                       }
                   });
}

} // namespace

const uint32_t *neighbour_filter::words()
{
    uint64_t count = graph_.facts.edge_count + graph_.facts.vertex_count;
    if (!words_.size() && 4 * count <= graph_.memory.largest_block(0.25)) {
        words_ = zeroed_buffer<uint32_t>(graph_.memory, count);
        fill(graph_, words_.data());
    }
    return words_.data();
}

} // namespace gmine
