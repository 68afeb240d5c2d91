// Fast copies from and to ordinary host memory.
//
// The bus is several times faster from pinned memory, but pinning does not repay a single copy. So all cores
// fill or empty a small pinned ring, while the GPU works on its other slots. What is pinned already goes
// straight. Copies have their own stream, and go on while the host waits for kernels.
#pragma once

#include <deque>

#include "engine/runtime/block_copy.h"
#include "engine/runtime/cuda/device.cuh"

namespace gmine
{

class staging_ring
{
public:
    static constexpr unsigned slot_count = 3;
    static constexpr uint64_t slot_bytes = 4 << 20;

    // The device's own, which it makes when first asked.
    static staging_ring &of(cuda_device &device);

    explicit staging_ring(cuda_device &device);
    staging_ring(const staging_ring &) = delete;
    staging_ring &operator=(const staging_ring &) = delete;
    ~staging_ring();

    // Copies are made in their order. No kernel may touch their blocks until finish() or abandon().
    void enqueue(const block_copy &copy);

    // Starts one slot's worth. False if nothing was waiting.
    bool advance();

    // Reports progress, and can be cancelled, if the work has a context.
    void finish(work_unit work);
    void abandon() noexcept;

private:
    struct slot {
        cudaEvent_t crossed;
        block_copy arrival; // What the host has still to take out of it.
    };

    void prepare();
    char *take_next_slot();
    void copy_on_all_cores(const block_copy &copy) const;

    cuda_device &device_;
    cudaStream_t stream_ = nullptr;
    char *memory_ = nullptr;
    std::array<slot, slot_count> slots_{};
    unsigned slot_ = 0;
    std::deque<block_copy> waiting_;
    uint64_t bytes_enqueued_ = 0, bytes_started_ = 0;
};

} // namespace gmine
