// Tells with one load that two vertices are not joined, which is the answer to most such questions.
//
// Each vertex has a small Bloom filter of its neighbours and itself: a word for every two neighbours, and
// three bits of one word for each. About one stranger in fifty passes.
#pragma once

#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

// The first word for a vertex whose neighbours start at `offset`.
__device__ inline uint64_t filter_start(uint32_t vertex, uint64_t offset)
{
    return offset / 2 + vertex;
}

class filter_key
{
public:
    __device__ explicit filter_key(uint32_t vertex)
        : hash_(vertex * 0x9e3779b1U),
          bits_(1U << hash_ % 32 | 1U << hash_ / 32 % 32 | 1U << hash_ / 1024 % 32)
    {
    }

    __device__ uint32_t bits() const { return bits_; }

    // In the filter of a vertex of this degree.
    __device__ uint32_t word(uint32_t degree) const { return __umulhi(hash_, degree / 2 + 1); }

private:
    uint32_t hash_, bits_;
};

class neighbour_filter
{
public:
    explicit neighbour_filter(cuda_graph &graph) : graph_(graph) {}

    // The first call makes the filter. Null where it would crowd the device.
    const uint32_t *words();

private:
    cuda_graph &graph_;
    buffer<uint32_t> words_;
};

} // namespace gmine
