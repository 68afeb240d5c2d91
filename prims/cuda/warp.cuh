// Where a thread stands, and what a whole warp computes together. Nearly every kernel includes this, so it
// does without CCCL, whose headers take several times as long to compile as most of them.
#pragma once

#include "prims/count128.h"

namespace gmine
{

constexpr unsigned warp_size = 32;
constexpr unsigned all_lanes = 0xffffffffU;

__device__ inline unsigned lane_id()
{
    unsigned lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

__device__ inline unsigned lanes_below()
{
    unsigned lanes = 0;
    asm("mov.u32 %0, %%lanemask_lt;" : "=r"(lanes));
    return lanes;
}

// In a one-dimensional block. The hardware's own warp number can change while a kernel runs.
__device__ inline unsigned warp_id()
{
    return threadIdx.x / warp_size;
}

__device__ inline unsigned multiprocessor_id()
{
    unsigned id = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(id));
    return id;
}

// The lowest `count` bits, for any count.
__device__ inline uint32_t low_bits(unsigned count)
{
    return count >= 32 ? 0xffffffffU : (1U << count) - 1;
}

// Turing has no instruction for the three reductions below.
template <class Combine>
__device__ uint32_t reduce_by_shuffles(uint32_t value, Combine combine)
{
#pragma unroll
    for (int distance = warp_size / 2; distance; distance /= 2) {
        value = combine(value, __shfl_xor_sync(all_lanes, value, distance));
    }
    return value;
}

__device__ inline uint32_t sum_of_lanes(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_add_sync(all_lanes, value);
#else
    return reduce_by_shuffles(value, [](uint32_t a, uint32_t b) { return a + b; });
#endif
}

__device__ inline uint32_t union_of_lanes(uint32_t bits)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_or_sync(all_lanes, bits);
#else
    return reduce_by_shuffles(bits, [](uint32_t a, uint32_t b) { return a | b; });
#endif
}

__device__ inline uint32_t least_of_lanes(uint32_t value)
{
#if __CUDA_ARCH__ >= 800
    return __reduce_min_sync(all_lanes, value);
#else
    return reduce_by_shuffles(value, [](uint32_t a, uint32_t b) { return a < b ? a : b; });
#endif
}

// Each lane brings one row of a 32 by 32 bit matrix, and gets the column of the same number.
__device__ inline uint32_t transpose_bits(uint32_t row)
{
    uint32_t low_halves = 0x0000ffffU;
#pragma unroll
    for (unsigned half = warp_size / 2; half; half /= 2, low_halves ^= low_halves << half) {
        bool is_high = lane_id() & half;
        uint32_t other = __shfl_xor_sync(all_lanes, row, static_cast<int>(half));
        uint32_t kept = is_high ? ~low_halves : low_halves;
        row = (row & kept) | (__funnelshift_l(other, other, is_high ? 32 - half : half) & ~kept);
    }
    return row;
}

// The sum of the lower lanes' values. The shuffle itself says whether there is a lane that far below.
__device__ inline uint32_t warp_exclusive_sum(uint32_t value, uint32_t &total)
{
    uint32_t sum = value;
#pragma unroll
    for (unsigned distance = 1; distance < warp_size; distance *= 2) {
        asm volatile("{ .reg .u32 lower; .reg .pred p; shfl.sync.up.b32 lower|p, %0, %1, 0, -1; @p add.u32 "
                     "%0, %0, lower; }"
                     : "+r"(sum)
                     : "r"(distance));
    }
    total = __shfl_sync(all_lanes, sum, warp_size - 1);
    return sum - value;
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
    __device__ void flush_if_large(count_total *total)
    {
        if (sum >> 63) {
            count_atomic_add(total, sum);
            sum = 0;
        }
    }
};

} // namespace gmine
