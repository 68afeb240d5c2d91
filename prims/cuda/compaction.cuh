// Keeps some of the items, in order.
#pragma once

#include <cub/device/device_select.cuh>

#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{

// In place, those whose flag is set. Returns how many are left.
template <class Item>
uint64_t compact(device_allocator &allocator, Item *items, const uint8_t *valid, uint64_t count)
{
    device_scalar<uint64_t> kept(allocator);
    run_with_scratch(allocator, "compacting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::Flagged(scratch, bytes, items, valid, kept.data(),
                                          static_cast<int64_t>(count), allocator.stream());
    });
    return kept.read();
}

template <class Item, class Test>
void copy_if(device_allocator &allocator, const Item *items, uint64_t count, Test test, Item *kept)
{
    device_scalar<uint64_t> kept_count(allocator);
    run_with_scratch(allocator, "compacting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::If(scratch, bytes, items, kept, kept_count.data(),
                                     static_cast<int64_t>(count), test, allocator.stream());
    });
}

} // namespace gmine
