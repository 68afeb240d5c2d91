#include "engine/graph/cuda/graph.cuh"
#include "engine/runtime/cuda/staging_ring.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "prims/cuda/device_algorithms.cuh"

using namespace gmine;

gmine_status cuda_allocate(const gmine_graph *graph, uint64_t bytes, bool follows_mode, void **block)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        *block = g.memory.allocate(bytes, follows_mode ? residence::large : residence::prefer_device);
    });
}

void cuda_release(const gmine_graph *graph, void *block)
{
    (void)with_cuda_graph(graph, [&](cuda_graph &g) { g.memory.release(block); });
}

gmine_status cuda_clear(const gmine_graph *graph, void *block, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        check(cudaMemsetAsync(block, 0, bytes, g.device.stream), "clearing an array");
    });
}

gmine_status cuda_download(const gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { download(g.device, target, source, bytes); });
}

gmine_status cuda_upload(const gmine_graph *graph, work_unit work, void *target, const void *source,
                         uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { upload(g.device, work, target, {{source, bytes}}); });
}

gmine_status cuda_prefix_sums(const gmine_graph *graph, const uint32_t *values, uint64_t count,
                              uint64_t *sums)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { exclusive_sums(g.memory, values, count, sums); });
}

gmine_status cuda_sort_pairs(const gmine_graph *graph, uint32_t *halves[2], uint64_t count, unsigned key_bits)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        if (sort_pairs(g.memory, {halves[0], halves[1]},
                       {halves[0] + round_up(count, 4), halves[1] + round_up(count, 4)}, count, key_bits)) {
            std::swap(halves[0], halves[1]);
        }
    });
}

gmine_status cuda_open_pool(const gmine_graph *graph, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { g.memory.open_pool(bytes); });
}

void cuda_close_pool(const gmine_graph *graph)
{
    (void)with_cuda_graph(graph, [&](cuda_graph &g) { g.memory.close_pool(); });
}

gmine_status cuda_start_spilling(const gmine_graph *graph)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { g.memory.start_spilling(); });
}

gmine_status cuda_start_copy(const gmine_graph *graph, const block_copy *copy)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { staging_ring::of(g.device).enqueue(*copy); });
}

gmine_status cuda_finish_copies(const gmine_graph *graph, work_unit work)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { staging_ring::of(g.device).finish(work); });
}

void cuda_abandon_copies(const gmine_graph *graph)
{
    (void)with_cuda_graph(graph, [&](cuda_graph &g) {
        if (g.device.staging) {
            g.device.staging->abandon();
        }
    });
}
