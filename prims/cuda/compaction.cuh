// Keeps some of the items, in order.
#pragma once

#include <cub/device/device_select.cuh>

#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{

// In place, those whose flag is set. Returns how many are left. More than largest_piece are refused.
template <class Item>
uint64_t compact(device_allocator &allocator, Item *items, const uint8_t *valid, uint64_t count)
{
    check(count <= largest_piece ? cudaSuccess : cudaErrorInvalidValue, "compacting");
    device_scalar<uint64_t> kept(allocator);
    run_with_scratch(allocator, "compacting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, items, valid, kept.data(), static_cast<int>(count),
                                          allocator.stream());
    });
    return kept.read();
}

} // namespace gmine
