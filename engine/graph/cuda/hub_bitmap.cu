#include "engine/graph/cuda/hub_bitmap.cuh"

#include "prims/cuda/device_algorithms.cuh"
#include "prims/cuda/warp.cuh"
#include "prims/integers.h"

namespace gmine
{
namespace
{

// Keeps the core's edge numbers within 32 bits.
constexpr uint64_t most_row_words = 2048;

uint64_t matrix_words(uint64_t row_words)
{
    return 16 * row_words * (row_words + 1);
}

void fill(cuda_graph &graph, hub_bitmap hubs)
{
    csr_view view = graph.view;
    uint64_t threads = uint64_t{view.vertex_count - hubs.first_vertex} * warp_size;
    for_each_index(graph.device.stream, threads, [=] __device__(uint64_t thread) {
        uint32_t vertex = hubs.first_vertex + thread / warp_size;
        uint64_t start = view.out_offsets[vertex];
        for (uint64_t edge = start + thread % warp_size; edge < view.out_offsets[vertex + 1];
             edge += warp_size) {
            uint32_t column = view.out_neighbours[edge] - hubs.first_vertex;
            uint32_t word = hubs.row_origin(vertex) + column / 32;
            atomicOr(hubs.bits + word, 1U << column % 32);
            if (hubs.word_edges &&
                (edge == start || (view.out_neighbours[edge - 1] - hubs.first_vertex) / 32 != column / 32)) {
                hubs.word_edges[word] = edge - hubs.first_edge;
            }
        }
    });
}

} // namespace

device_hub_bitmap::device_hub_bitmap(cuda_graph &graph, bool numbers_edges, double part)
{
    uint64_t copies = numbers_edges ? 2 : 1;
    uint64_t most_words = min_u64(graph.facts.edge_count, graph.memory.largest_block(part) / 4 / copies);
    uint32_t vertices = graph.facts.vertex_count;
    uint64_t row_words = min_u64(most_row_words, divide_up(vertices, 32));
    while (matrix_words(row_words) > most_words) {
        row_words--;
    }
    view_.first_vertex = vertices - min_u64(vertices, 32 * row_words);
    view_.row_words = row_words;
    if (!row_words) {
        return;
    }
    uint64_t words = matrix_words(row_words);
    words_ = buffer<uint32_t>(graph.memory, copies * words);
    view_.bits = words_.data();
    view_.word_edges = numbers_edges ? words_.data() + words : nullptr;
    view_.first_edge = graph.arrays.out_offsets.read(view_.first_vertex);
    check(cudaMemsetAsync(view_.bits, 0, 4 * words, graph.device.stream), "clearing an array");
    fill(graph, view_);
}

} // namespace gmine
