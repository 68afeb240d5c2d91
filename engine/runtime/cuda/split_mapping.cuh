// One address range whose start is pinned host memory and whose end is device memory: the `combined` mode.
#pragma once

#include "engine/runtime/cuda/device.cuh"

namespace gmine
{

// The size of which both parts must be multiples, or 0 if the driver cannot map host pages this way.
uint64_t split_mapping_granularity(const cuda_device &device);

void *map_split_range(const cuda_device &device, uint64_t host_bytes, uint64_t device_bytes);
void unmap_split_range(const cuda_device &device, void *start, uint64_t host_bytes,
                       uint64_t device_bytes) noexcept;

} // namespace gmine
