// Where a thread stands, and what a whole warp computes together.
#pragma once

#include <cuda/ptx>

#include "count128.h"

namespace gmine
{

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;

__device__ inline unsigned lane_id()
{
    return cuda::ptx::get_sreg_laneid();
}

__device__ inline unsigned lanes_below()
{
    return cuda::ptx::get_sreg_lanemask_lt();
}

// In a one-dimensional block. The hardware's own warp number can change while a kernel runs.
__device__ inline unsigned warp_id()
{
    return threadIdx.x / warp_size;
}

__device__ inline unsigned multiprocessor_id()
{
    return cuda::ptx::get_sreg_smid();
}

// The lowest `count` bits, for any count.
__device__ inline uint32_t low_bits(unsigned count)
{
    return count >= 32 ? 0xffffffffU : (1U << count) - 1;
}

// Every lane gets the sum. Shuffles move at most 64 bits, so the halves travel apart.
__device__ inline count128 warp_sum(count128 value)
{
    for (int distance = warp_size / 2; distance; distance /= 2) {
        uint64_t low = __shfl_xor_sync(all_lanes, static_cast<uint64_t>(value), distance);
        uint64_t high = __shfl_xor_sync(all_lanes, static_cast<uint64_t>(value >> 64), distance);
        value = count_add(value, count128{high} << 64 | low);
    }
    return value;
}

__device__ inline void warp_add_to(count_total *total, count128 value)
{
    value = warp_sum(value);
    if (lane_id() == 0) {
        count_atomic_add(total, value);
    }
}

// A thread's part of a total, in two registers instead of four.
struct partial_count {
    uint64_t sum = 0;

    // Call between steps that each add less than 2^63.
    __device__ void make_room(count_total *total)
    {
        if (sum >> 63) {
            count_atomic_add(total, sum);
            sum = 0;
        }
    }
};

} // namespace gmine
