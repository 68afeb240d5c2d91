#include "engine/runtime/cuda/size_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

constexpr unsigned gathering_threads = 1024;

// Each block reserves one stretch of every class, which keeps the global atomics few.
__global__ void gather_roots(uint32_t vertex_count, const uint8_t *classes, uint32_t *next_places,
                             uint32_t *roots)
{
    __shared__ uint32_t places[most_size_classes + 1];
    if (threadIdx.x <= most_size_classes) {
        places[threadIdx.x] = 0;
    }
    __syncthreads();
    uint64_t vertex = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    uint8_t mine = vertex < vertex_count ? classes[vertex] : no_class;
    uint32_t place_in_block = atomicAdd(&places[mine], 1);
    __syncthreads();
    if (threadIdx.x < most_size_classes && places[threadIdx.x]) {
        places[threadIdx.x] = atomicAdd(&next_places[threadIdx.x], places[threadIdx.x]);
    }
    __syncthreads();
    if (mine != no_class) {
        roots[places[mine] + place_in_block] = static_cast<uint32_t>(vertex);
    }
}

const preloaded_kernels preloaded(gather_roots);

} // namespace

void size_classes::gather(cuda_graph &graph, const uint8_t *classes, buffer<uint32_t> &sizes)
{
    sizes.copy_to(&starts_[1], most_size_classes);
    for (unsigned i = 1; i <= most_size_classes; i++) {
        starts_[i] += starts_[i - 1];
    }
    sizes.copy_from(starts_.data(), most_size_classes);
    roots_ = buffer<uint32_t>(graph.memory, starts_.back(), residence::prefer_device);
    uint32_t vertices = graph.facts.vertex_count;
    gather_roots<<<(vertices - 1) / gathering_threads + 1, gathering_threads, 0, graph.device.stream>>>(
        vertices, classes, sizes.data(), roots_.data());
    check_launch();
}

} // namespace gmine
