// Numbered tasks that teams claim as they go, with progress and cancelling built in.
//
// Kernels stay resident and draw from a counter, because tasks differ in cost by orders of magnitude. The
// host reads the counters to report progress, and sets a flag to cancel.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "prims/cuda/thread_group.cuh"
#include "prims/integers.h"

namespace gmine
{

struct task_counter {
    uint64_t claimed;
    uint32_t stop;
};

struct task_queue {
    task_counter *counter;
    uint64_t count;
    uint32_t claim_size; // More than 1 for tasks so short that one atomic each would be the limit.

    // For the inner loops of tasks that may be long.
    __device__ bool stopped() const { return *static_cast<volatile uint32_t *>(&counter->stop); }

    // Whether every task has a team, so that others are or soon will be idle.
    __device__ bool exhausted() const
    {
        return *static_cast<volatile uint64_t *>(&counter->claimed) >= count;
    }

    // Calls body(task) with the whole team, from the highest number down.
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

struct launch_shape {
    unsigned block_threads;
    unsigned groups_per_block;
    unsigned shared_bytes_per_group;
    uint32_t largest_claim = 1;
    unsigned most_blocks = UINT32_MAX;

    template <unsigned THREADS>
    static launch_shape of(unsigned shared_bytes_per_group, uint32_t largest_claim = 1)
    {
        return {thread_group<THREADS>::block_threads, thread_group<THREADS>::per_block,
                shared_bytes_per_group, largest_claim};
    }
};

// Kernels that run side by side. Declare it after the buffers that they use, so that they stop first.
class concurrent_kernels
{
public:
    concurrent_kernels(cuda_graph &graph, const char *stage);
    concurrent_kernels(const concurrent_kernels &) = delete;
    concurrent_kernels &operator=(const concurrent_kernels &) = delete;
    ~concurrent_kernels();

    // Starts kernel(queue, arguments...) with as many blocks as fit the GPU at once.
    template <class... Parameters, class... Arguments>
    void launch(void (*kernel)(task_queue, Parameters...), launch_shape shape, uint64_t task_count,
                const Arguments &...arguments)
    {
        if (task_count) {
            planned_launch plan = prepare(reinterpret_cast<const void *>(kernel), shape, task_count);
            kernel<<<plan.blocks, shape.block_threads,
                     size_t{shape.shared_bytes_per_group} * shape.groups_per_block, plan.stream>>>(
                plan.queue, arguments...);
            check_launch();
        }
    }

    // Reports progress between `from` and `to` until all have finished. The group can then be used again.
    void wait(double from = 0, double to = 1);

private:
    static constexpr unsigned most_queues = 16;

    struct planned_launch {
        task_queue queue;
        unsigned blocks;
        cudaStream_t stream;
    };

    planned_launch prepare(const void *kernel, launch_shape shape, uint64_t task_count);
    bool finished() const;
    double fraction_claimed() const;

    cuda_device &device_;
    const char *stage_;
    buffer<task_counter> counters_;
    std::array<uint64_t, most_queues> counts_{};
    unsigned queue_count_ = 0;
};

// The dynamic shared memory that each team of this kernel may have if `threads` are to share a
// multiprocessor.
unsigned shared_bytes_per_group(const cuda_device &device, const void *kernel, launch_shape shape,
                                unsigned threads);

} // namespace gmine
