#include "engine/graph/cuda/graph.cuh"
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
