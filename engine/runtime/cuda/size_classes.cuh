// Sorts roots into classes, so that each gets a thread group and a table of the size it needs. Roots outside
// the partition are in no class, which is all that most operators need to divide their work.
#pragma once

#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

constexpr unsigned most_size_classes = 8;
constexpr uint8_t no_class = most_size_classes;

struct root_size {
    uint8_t size_class;         // no_class for a root with nothing to find.
    uint64_t scratch_bytes = 0; // In global memory, if it needs any.
};

// The first class whose limit is not below the size, or else the one after the last.
template <size_t CLASSES>
__device__ uint8_t smallest_class(uint64_t size, const uint32_t (&limits)[CLASSES])
{
    uint8_t smallest = CLASSES;
#pragma unroll
    for (int index = CLASSES - 1; index >= 0; index--) {
        smallest = size <= limits[index] ? index : smallest;
    }
    return smallest;
}

struct root_list {
    const uint32_t *roots; // Nearly rising.
    uint32_t count;
};

struct class_counters {
    uint32_t sizes[most_size_classes], gathered[most_size_classes];
    unsigned long long most_scratch_bytes;
};

class size_classes
{
public:
    // Sorts `count` roots, from `first` on, by classify(root), which gives a root_size. Roots keep 32 bits.
    template <class Classify>
    size_classes(device_memory &memory, uint32_t count, partition roots, Classify classify,
                 uint64_t first = 0);

    root_list operator[](unsigned index) const
    {
        return {words_.data() + starts_[index], starts_[index + 1] - starts_[index]};
    }

    uint64_t most_scratch_bytes() const { return most_scratch_bytes_; }

private:
    void gather(device_memory &memory, uint32_t first, uint32_t count,
                const device_scalar<class_counters> &counters);

    buffer<uint32_t> words_; // The roots, class by class, and then a byte for each with its class.
    std::array<uint32_t, most_size_classes + 1> starts_{};
    uint64_t most_scratch_bytes_ = 0;
};

constexpr unsigned classifying_threads = 256;

template <class Classify>
__global__ void classify_roots(uint32_t count, partition roots, uint32_t first,
                               const __grid_constant__ Classify classify, uint8_t *classes,
                               class_counters *counters)
{
    __shared__ uint32_t block_sizes[most_size_classes + 1];
    if (threadIdx.x <= most_size_classes) {
        block_sizes[threadIdx.x] = 0;
    }
    __syncthreads();
    // The highest vertices take longest to measure, so they go first, and the first blocks take them in turn.
    unsigned first_blocks = min_u32(gridDim.x, 128);
    uint64_t from_top = blockIdx.x < first_blocks ? threadIdx.x * first_blocks + blockIdx.x
                                                  : uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    if (from_top < count) {
        auto root = static_cast<uint32_t>(count - 1 - from_top);
        root_size found = partition_has(roots, first + root) ? classify(first + root) : root_size{no_class};
        classes[root] = found.size_class;
        atomicAdd(&block_sizes[found.size_class], 1);
        if (found.scratch_bytes) {
            atomicMax(&counters->most_scratch_bytes, found.scratch_bytes);
        }
    }
    __syncthreads();
    if (threadIdx.x < most_size_classes && block_sizes[threadIdx.x]) {
        atomicAdd(&counters->sizes[threadIdx.x], block_sizes[threadIdx.x]);
    }
}

template <class Classify>
size_classes::size_classes(device_memory &memory, uint32_t count, partition roots, Classify classify,
                           uint64_t first)
{
    if (!count) {
        return;
    }
    words_ = buffer<uint32_t>(memory, count + divide_up(count, 4), residence::prefer_device);
    device_scalar<class_counters> counters(memory);
    classify_roots<<<divide_up(count, classifying_threads), classifying_threads, 0, memory.stream()>>>(
        count, roots, static_cast<uint32_t>(first), classify,
        reinterpret_cast<uint8_t *>(words_.data() + count), counters.data());
    check_launch();
    gather(memory, static_cast<uint32_t>(first), count, counters);
}

} // namespace gmine
