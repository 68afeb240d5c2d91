// Runs a device lambda once for each index.
#pragma once

#include "prims/cuda/cuda_check.cuh"
#include "prims/portable.h"

namespace gmine
{

template <class Body>
__global__ void run_for_each_index(uint64_t count, Body body)
{
    uint64_t stride = uint64_t{gridDim.x} * blockDim.x;
    for (uint64_t index = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x; index < count; index += stride) {
        body(index);
    }
}

template <class Body>
void for_each_index(cudaStream_t stream, uint64_t count, Body body)
{
    constexpr uint64_t threads = 256;
    constexpr uint64_t most_blocks = 1 << 20;
    if (count) {
        uint64_t blocks = count / threads < most_blocks ? count / threads + 1 : most_blocks;
        run_for_each_index<<<static_cast<unsigned>(blocks), threads, 0, stream>>>(count, body);
        check_launch();
    }
}

} // namespace gmine
