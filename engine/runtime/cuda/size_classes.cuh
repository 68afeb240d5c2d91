// Sorts roots into classes, so that each gets a team and a table of the size it needs. Roots outside the
// context's share are in no class, which is all that most operators need to divide their work.
#pragma once

#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

constexpr unsigned most_size_classes = 8;
constexpr uint8_t no_class = most_size_classes;

struct root_list {
    const uint32_t *roots; // Nearly rising.
    uint32_t count;
};

class size_classes
{
public:
    // classify(vertex) gives a class, or no_class for a root with nothing to find.
    template <class Classify>
    size_classes(cuda_graph &graph, Classify classify);

    root_list operator[](unsigned index) const
    {
        return {roots_.data() + starts_[index], starts_[index + 1] - starts_[index]};
    }

private:
    void gather(cuda_graph &graph, const uint8_t *classes, buffer<uint32_t> &sizes);

    buffer<uint32_t> roots_;
    std::array<uint32_t, most_size_classes + 1> starts_{};
};

constexpr unsigned classifying_threads = 256;

template <class Classify>
__global__ void classify_roots(uint32_t vertex_count, partition share, Classify classify, uint8_t *classes,
                               uint32_t *sizes)
{
    __shared__ uint32_t block_sizes[most_size_classes + 1];
    if (threadIdx.x <= most_size_classes) {
        block_sizes[threadIdx.x] = 0;
    }
    __syncthreads();
    // From the top, because the highest ranks take longest to measure.
    uint64_t vertex = uint64_t{gridDim.x - 1 - blockIdx.x} * blockDim.x + threadIdx.x;
    if (vertex < vertex_count) {
        auto root = static_cast<uint32_t>(vertex);
        uint8_t found = classes[root] = partition_has(share, root) ? classify(root) : no_class;
        atomicAdd(&block_sizes[found], 1);
    }
    __syncthreads();
    if (threadIdx.x < most_size_classes && block_sizes[threadIdx.x]) {
        atomicAdd(&sizes[threadIdx.x], block_sizes[threadIdx.x]);
    }
}

template <class Classify>
size_classes::size_classes(cuda_graph &graph, Classify classify)
{
    uint32_t vertices = graph.facts.vertex_count;
    if (!vertices) {
        return;
    }
    buffer<uint8_t> classes(graph.memory, vertices, residence::prefer_device);
    auto sizes = zeroed_buffer<uint32_t>(graph.memory, most_size_classes);
    classify_roots<<<(vertices - 1) / classifying_threads + 1, classifying_threads, 0, graph.device.stream>>>(
        vertices, graph.device.context->share, classify, classes.data(), sizes.data());
    check_launch();
    gather(graph, classes.data(), sizes);
}

} // namespace gmine
