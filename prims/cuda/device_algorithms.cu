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

} // namespace

bool sort_keys(device_allocator &allocator, std::array<uint64_t *, 2> keys, uint64_t count,
               unsigned first_bit, unsigned end_bit)
{
    cub::DoubleBuffer<uint64_t> both(keys[0], keys[1]);
    run_with_scratch(allocator, "sorting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortKeys(scratch, bytes, both, count, static_cast<int>(first_bit),
                                              static_cast<int>(end_bit), allocator.stream());
    });
    return both.selector != 0;
}

void sort_keys(device_allocator &allocator, buffer<uint64_t> &keys, buffer<uint64_t> &spare, uint64_t count,
               unsigned first_bit, unsigned end_bit)
{
    if (sort_keys(allocator, {keys.data(), spare.data()}, count, first_bit, end_bit)) {
        keys.swap(spare);
    }
}

bool sort_pairs(device_allocator &allocator, std::array<uint32_t *, 2> keys, std::array<uint32_t *, 2> values,
                uint64_t count, unsigned end_bit)
{
    cub::DoubleBuffer<uint32_t> both_keys(keys[0], keys[1]);
    cub::DoubleBuffer<uint32_t> both_values(values[0], values[1]);
    run_with_scratch(allocator, "sorting", [&](void *scratch, size_t &bytes) {
        return cub::DeviceRadixSort::SortPairs(scratch, bytes, both_keys, both_values, count, 0,
                                               static_cast<int>(end_bit), allocator.stream());
    });
    return both_keys.selector != 0;
}

void sort_pairs(device_allocator &allocator, buffer<uint32_t> &keys, buffer<uint32_t> &values, uint64_t count,
                unsigned end_bit)
{
    buffer<uint32_t> spare_keys(allocator, keys.size());
    buffer<uint32_t> spare_values(allocator, values.size());
    if (sort_pairs(allocator, {keys.data(), spare_keys.data()}, {values.data(), spare_values.data()}, count,
                   end_bit)) {
        keys.swap(spare_keys);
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
