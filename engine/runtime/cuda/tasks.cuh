// Numbered tasks that thread groups claim as they go, with progress and cancelling built in.
//
// Kernels stay resident and draw from a counter, because tasks differ in cost by orders of magnitude. The
// host reads the counters to report progress, and sets a flag to cancel.
#pragma once

#include "engine/runtime/cuda/concurrent_kernels.cuh"
#include "prims/cuda/thread_group.cuh"
#include "prims/integers.h"

namespace gmine
{

struct task_queue : queue_state {
    // For the inner loops of tasks that may be long.
    __device__ bool stopped() const { return *static_cast<volatile uint32_t *>(&counter->stop); }

    // Whether every task has a thread group, so that others are or soon will be idle.
    __device__ bool exhausted() const
    {
        return *static_cast<volatile uint64_t *>(&counter->claimed) >= count;
    }

    // Calls body(task) with the whole thread group, from the highest number down.
    template <unsigned THREADS, class Body>
    __device__ void for_each(Body body) const
    {
        for (uint64_t first = claim<THREADS>(); first < count; first = claim<THREADS>()) {
            for (uint32_t i = 0; i < claim_size && first + i < count; i++) {
                body(count - 1 - first - i);
            }
        }
    }

    template <unsigned THREADS>
    __device__ uint64_t claim() const
    {
        uint64_t first = count;
        if (thread_group<THREADS>::thread() == 0) {
            uint64_t claimed = atomic_add_u64(&counter->claimed, claim_size);
            first = stopped() ? count : claimed;
        }
        if constexpr (thread_group<THREADS>::is_warp) {
            return __shfl_sync(all_lanes, first, 0);
        } else {
            __shared__ uint64_t announced;
            __syncthreads();
            if (threadIdx.x == 0) {
                announced = first;
            }
            __syncthreads();
            return announced;
        }
    }
};

static_assert(sizeof(task_queue) == sizeof(queue_state), "the host passes one for the other");

template <unsigned THREADS>
launch_shape shape_of(unsigned shared_bytes_per_group, uint32_t largest_claim = 1)
{
    return {thread_group<THREADS>::block_threads, thread_group<THREADS>::per_block, shared_bytes_per_group,
            largest_claim};
}

} // namespace gmine
