#include "prims/cuda/device_algorithms.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

namespace gmine
{
namespace
{

// The initial value sets the type of the sums; InclusiveSum would add in the input's type, and wrap.
template <class Value>
void scan_in_64_bits(device_allocator &allocator, const Value *values, uint64_t count, uint64_t *sums)
{
    run_with_scratch(allocator, "scanning", [&](void *scratch, size_t &bytes) {
        return cub::DeviceScan::InclusiveScanInit(scratch, bytes, values, sums, cuda::std::plus<>{},
                                                  uint64_t{0}, count, allocator.stream());
    });
}

struct is_in_range {
    uint32_t first, end;
    __device__ bool operator()(uint32_t value) const { return value >= first && value < end; }
};

} // namespace

void sort_keys(device_allocator &allocator, buffer<uint64_t> &keys, buffer<uint64_t> &spare, uint64_t count,
               unsigned first_bit, unsigned end_bit)
{
    cub::DoubleBuffer<uint64_t> both(keys.data(), spare.data());
    run_with_scratch(allocator, "sorting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, count, static_cast<int>(first_bit),
                                              static_cast<int>(end_bit), allocator.stream());
    });
    if (both.selector) {
        keys.swap(spare);
    }
}

void sort_pairs(device_allocator &allocator, buffer<uint32_t> &keys, buffer<uint32_t> &values, uint64_t count,
                unsigned end_bit)
{
    buffer<uint32_t> spare_keys(allocator, keys.size());
    buffer<uint32_t> spare_values(allocator, values.size());
    cub::DoubleBuffer<uint32_t> both_keys(keys.data(), spare_keys.data());
    cub::DoubleBuffer<uint32_t> both_values(values.data(), spare_values.data());
    run_with_scratch(allocator, "sorting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count, 0,
                                               static_cast<int>(end_bit), allocator.stream());
    });
    if (both_keys.selector) {
        keys.swap(spare_keys);
    }
    if (both_values.selector) {
        values.swap(spare_values);
    }
}

uint64_t unique_keys(device_allocator &allocator, const uint64_t *keys, uint64_t count, uint64_t *kept)
{
    device_scalar<uint64_t> kept_count(allocator);
    run_with_scratch(allocator, "dropping repeats", [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::Unique(scratch, bytes, keys, kept, kept_count.data(),
                                         static_cast<int64_t>(count), allocator.stream());
    });
    return kept_count.read();
}

void copy_values_in_range(device_allocator &allocator, const uint32_t *values, uint64_t count, uint32_t first,
                          uint32_t end, uint32_t *kept)
{
    device_scalar<uint64_t> kept_count(allocator);
    run_with_scratch(allocator, "compacting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceSelect::If(scratch, bytes, values, kept, kept_count.data(),
                                     static_cast<int64_t>(count), is_in_range{first, end},
                                     allocator.stream());
    });
}

void exclusive_sums(device_allocator &allocator, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    check(cudaMemsetAsync(sums, 0, sizeof *sums, allocator.stream()), "scanning");
    scan_in_64_bits(allocator, values, count, sums + 1);
}

void inclusive_sums(device_allocator &allocator, const uint64_t *values, uint64_t count, uint64_t *sums)
{
    scan_in_64_bits(allocator, values, count, sums);
}

} // namespace gmine
