// Fast copies from and to ordinary host memory.
//
// The bus is several times faster from pinned memory, but pinning is slower still than copying. So all cores
// fill a small pinned ring while the GPU drains it.
#pragma once

#include <vector>

#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

struct host_piece {
    const void *start;
    uint64_t bytes;
};

// Lays the pieces end to end at `target`, and waits until they are there.
void upload(cuda_device &device, work_unit work, void *target, const std::vector<host_piece> &pieces);

template <class T>
buffer<T> uploaded(device_memory &memory, work_unit work, const T *items, uint64_t count, residence where)
{
    buffer<T> copy(memory, count, where);
    upload(memory.device(), work, copy.data(), {{items, count * sizeof(T)}});
    return copy;
}

// Waits until the bytes have arrived.
void download(cuda_device &device, void *target, const void *source, uint64_t bytes);

class staging_ring
{
public:
    static constexpr unsigned slot_count = 3;
    static constexpr uint64_t slot_bytes = 4 << 20;

    explicit staging_ring(gmine_context *context);
    staging_ring(const staging_ring &) = delete;
    staging_ring &operator=(const staging_ring &) = delete;
    ~staging_ring();

    void prepare();

    // Waits until the GPU has drained the next slot.
    char *acquire();
    void send(void *target, uint64_t bytes, cudaStream_t stream);

private:
    gmine_context *context_;
    char *memory_ = nullptr;
    std::array<cudaEvent_t, slot_count> drained_{};
    unsigned slot_ = 0;
};

} // namespace gmine
