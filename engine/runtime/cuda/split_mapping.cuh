// One address range with pages in pinned host memory and on the device: the `combined` mode.
#pragma once

#include <functional>

#include "engine/runtime/cuda/device.cuh"

namespace gmine
{

// The size of a page, or 0 if host pages cannot be mapped this way. The first call tries one.
uint64_t split_mapping_granularity(cuda_device &device);

void *map_split_range(const cuda_device &device, uint64_t bytes, uint64_t page_bytes,
                      const std::function<bool(uint64_t page)> &is_on_device);
void unmap_split_range(const cuda_device &device, void *start, uint64_t bytes) noexcept;

} // namespace gmine
