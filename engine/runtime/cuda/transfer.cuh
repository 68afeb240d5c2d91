// Copies between the host and the GPU that wait for their end. Large ones go through the staging ring.
#pragma once

#include <vector>

#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

struct host_piece {
    const void *start;
    uint64_t bytes;
};

// Lays the pieces end to end at `target`.
void upload(cuda_device &device, work_unit work, void *target, const std::vector<host_piece> &pieces);

template <class T>
buffer<T> uploaded(device_memory &memory, work_unit work, const T *items, uint64_t count, residence where)
{
    buffer<T> copy(memory, count, where);
    upload(memory.device(), work, copy.data(), {{items, count * sizeof(T)}});
    return copy;
}

void download(cuda_device &device, void *target, const void *source, uint64_t bytes);

} // namespace gmine
