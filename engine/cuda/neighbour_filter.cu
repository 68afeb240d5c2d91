#include "neighbour_filter.cuh"

#include "device_algorithms.cuh"
#include "warp.cuh"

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

neighbour_filter::neighbour_filter(cuda_graph &graph) : graph_(graph)
{
    uint64_t words = graph.facts.edge_count + graph.facts.vertex_count;
    if (4 * words <= graph.memory.largest_block(0.25)) {
        words_ = buffer<uint32_t>(graph.memory, words);
    }
}

const uint32_t *neighbour_filter::words()
{
    if (words_.size() && !filled_) {
        words_.fill_bytes(0);
        fill(graph_, words_.data());
        filled_ = true;
    }
    return words_.data();
}

} // namespace gmine
