#include "engine/graph/cuda/hub_bitmap.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "prims/cuda/warp.cuh"

namespace gmine
{
namespace
{

constexpr unsigned warps_per_block = 8;

// A warp has one hub.
__global__ void fill_rows(csr_view graph, hub_bitmap hubs)
{
    uint32_t row = blockIdx.x * warps_per_block + warp_id();
    if (row < graph.vertex_count - hubs.first_vertex) {
        hub_bitmap_fill(&graph, &hubs, hubs.first_vertex + row, lane_id(), warp_size);
    }
}

const preloaded_kernels preloaded(fill_rows);

} // namespace

device_hub_bitmap::device_hub_bitmap(cuda_graph &graph, const csr_view &lists, hub_bitmap empty,
                                     bool numbers_edges)
    : view_(empty)
{
    uint64_t words = hub_bitmap_words(&view_);
    if (!words) {
        return;
    }
    words_ = buffer<uint32_t>(graph.memory, numbers_edges ? 2 * words : words);
    view_.bits = words_.data();
    if (numbers_edges) {
        view_.word_edges = words_.data() + words;
        download(graph.device, &view_.first_edge, lists.out_offsets + view_.first_vertex,
                 sizeof view_.first_edge);
    }
    check(cudaMemsetAsync(view_.bits, 0, 4 * words, graph.device.stream), "clearing an array");
    fill_rows<<<divide_up(graph.facts.vertex_count - view_.first_vertex, warps_per_block),
                warps_per_block * warp_size, 0, graph.device.stream>>>(lists, view_);
    check_launch();
}

device_hub_bitmap device_hub_bitmap::square(cuda_graph &graph, uint32_t hub_count, bool directed)
{
    return {graph, graph.view, hub_bitmap_of(graph.facts.vertex_count, hub_count, true, directed), false};
}

device_hub_bitmap device_hub_bitmap::triangle(cuda_graph &graph, const csr_view &lists, uint32_t most_hubs,
                                              uint64_t edges, bool numbers_edges, double part)
{
    // A numbered edge takes a second read and an addition of its own, which is more than reading a short list
    // costs.
    constexpr uint32_t longest_short_list = 128;
    most_hubs = numbers_edges && graph.facts.max_out_degree <= longest_short_list ? 0 : most_hubs;
    uint64_t most_words = min_u64(edges, graph.memory.largest_block(part) / (numbers_edges ? 8 : 4));
    uint32_t vertices = graph.facts.vertex_count;
    hub_bitmap hubs = hub_bitmap_of(vertices, min_u32(most_hubs, MAX_HUBS), false, false);
    while (hub_bitmap_words(&hubs) > most_words) {
        hubs = hub_bitmap_of(vertices, 32 * (hubs.row_words - 1), false, false);
    }
    return {graph, lists, hubs, numbers_edges};
}

} // namespace gmine
