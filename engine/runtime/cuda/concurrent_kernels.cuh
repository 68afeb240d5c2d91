// The host's side of tasks.cuh: it starts resident kernels, reports their progress, and stops them.
#pragma once

#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

struct task_counter {
    uint64_t claimed;
    uint32_t stop;
};

struct queue_state {
    task_counter *counter;
    uint64_t count;
    uint32_t claim_size; // More than 1 for tasks so short that one atomic each would be the limit.
};

struct launch_shape {
    unsigned block_threads;
    unsigned groups_per_block;
    unsigned shared_bytes_per_group;
    uint32_t largest_claim = 1;
    unsigned most_blocks = UINT32_MAX;
};

// The dynamic shared memory that each thread group of this kernel may have if `threads` are to share a
// multiprocessor.
unsigned shared_bytes_per_group(const cuda_device &device, const void *kernel, launch_shape shape,
                                unsigned threads);

// Scratch in global memory for each block of a launch. It limits the launch to the blocks that are wanted, or
// to as many as a quarter of the free memory serves.
buffer<uint32_t> scratch_for_blocks(device_memory &memory, launch_shape &shape, uint64_t wanted_blocks,
                                    uint64_t bytes_per_block);

struct task_queue;

// Kernels that run side by side. Declare it after the buffers that they use, so that they stop first.
class concurrent_kernels
{
    template <class T>
    struct exactly {
        using type = T;
    };

public:
    concurrent_kernels(device_memory &memory, const char *stage);
    concurrent_kernels(const concurrent_kernels &) = delete;
    concurrent_kernels &operator=(const concurrent_kernels &) = delete;
    ~concurrent_kernels();

    // Starts kernel(queue, arguments...) with as many blocks as fit the GPU at once.
    template <class... Parameters>
    void launch(void (*kernel)(task_queue, Parameters...), launch_shape shape, uint64_t task_count,
                typename exactly<Parameters>::type... arguments)
    {
        queue_state queue{nullptr, task_count, 1};
        void *addresses[] = {&queue, static_cast<void *>(&arguments)...};
        if (task_count) {
            start(reinterpret_cast<const void *>(kernel), shape, queue, addresses);
        }
    }

    // Reports progress, and makes the copies that are waiting, until all have finished. More can then be
    // launched.
    void wait(work_unit work);

private:
    static constexpr unsigned most_queues = 16;

    // Completes the queue, which is the first of the arguments.
    void start(const void *kernel, launch_shape shape, queue_state &queue, void **arguments);
    bool finished() const;
    double fraction_claimed() const;

    cuda_device &device_;
    const char *stage_;
    buffer<task_counter> counters_;
    std::array<uint64_t, most_queues> counts_{};
    unsigned queue_count_ = 0;
};

} // namespace gmine
