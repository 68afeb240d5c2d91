// Sums, minima and maxima over a whole array, or over any iterator.
#pragma once

#include <cub/device/device_reduce.cuh>

#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{

// Combines in the type of `initial`, which is also the result for no items.
template <class Items, class Combine, class Result>
Result reduce(device_allocator &allocator, Items items, uint64_t count, Combine combine, Result initial)
{
    device_scalar<Result> result(allocator);
    run_with_scratch(allocator, "reducing", [&](void *scratch, size_t &bytes) {
        return cub::DeviceReduce::Reduce(scratch, bytes, items, result.data(), count, combine, initial,
                                         allocator.stream());
    });
    return result.read();
}

} // namespace gmine
