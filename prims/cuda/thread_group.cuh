// The threads that share one task: a warp, of which a block holds several, or a whole block.
#pragma once

#include "prims/cuda/warp.cuh"

namespace gmine
{

// For __launch_bounds__, which must not ask for more threads than a multiprocessor of the card holds.
__host__ __device__ constexpr unsigned blocks_that_fit(unsigned block_threads, unsigned wanted_blocks)
{
#if __CUDA_ARCH__ == 750
    constexpr unsigned most_threads = 1024;
#else
    constexpr unsigned most_threads = 1536; // Some hold 2048, which no kernel asks for.
#endif
    return wanted_blocks * block_threads <= most_threads ? wanted_blocks : most_threads / block_threads;
}

template <unsigned THREADS>
struct thread_group {
    static_assert(THREADS % warp_size == 0);
    static constexpr bool is_warp = THREADS == warp_size;
    static constexpr unsigned size = THREADS;
    static constexpr unsigned warps = THREADS / warp_size;
    static constexpr unsigned per_block = is_warp ? 4 : 1;
    static constexpr unsigned block_threads = THREADS * per_block;

    __device__ static unsigned thread() { return is_warp ? lane_id() : threadIdx.x; }
    __device__ static unsigned warp() { return is_warp ? 0 : warp_id(); }
    __device__ static unsigned index_in_block() { return is_warp ? warp_id() : 0; }

    __device__ static void sync()
    {
        if constexpr (is_warp) {
            __syncwarp();
        } else {
            __syncthreads();
        }
    }

    // `memory` must be aligned and padded to 16 bytes. Does not synchronise.
    template <class Size>
    __device__ static void clear(void *memory, Size bytes)
    {
        for (Size i = thread(); 16 * i < bytes; i += size) {
            static_cast<uint4 *>(memory)[i] = uint4{};
        }
    }

    // This thread group's part of the block's dynamic shared memory.
    __device__ static uint32_t *shared_words(unsigned bytes_per_group)
    {
        extern __shared__ uint4 dynamic_shared[];
        return reinterpret_cast<uint32_t *>(dynamic_shared +
                                            size_t{index_in_block()} * (bytes_per_group / 16));
    }
};

// Adds up one 32-bit value from each warp of a block. It uses the warp's own reduction, and so takes a tenth
// of the instructions of a block scan. Lives in shared memory; synchronise between put() and reading.
template <unsigned THREADS>
class warp_totals
{
public:
    // All lanes give the same value.
    __device__ void put(uint32_t total)
    {
        if (lane_id() == 0) {
            totals_[warp_id()] = total;
        }
    }

    __device__ uint32_t sum_below(unsigned warp) const
    {
        return sum_of_lanes(lane_id() < warp ? totals_[lane_id()] : 0);
    }

    __device__ uint32_t sum() const { return sum_below(thread_group<THREADS>::warps); }

private:
    uint32_t totals_[thread_group<THREADS>::warps];
};

} // namespace gmine
