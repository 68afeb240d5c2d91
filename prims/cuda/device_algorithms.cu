#include "prims/cuda/device_algorithms.cuh"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "prims/integers.h"

namespace gmine
{
namespace
{

// CUB adds in the type of its input, so this widens the values. The first also brings the sum so far.
template <class Value>
struct summand_of_piece {
    const Value *values;
    const uint64_t *sum_before; // Null in the first piece.

    __host__ __device__ uint64_t operator()(int index) const
    {
        return uint64_t{values[index]} + (!index && sum_before ? *sum_before : 0);
    }
};

template <class Value>
void scan_in_64_bits(device_allocator &allocator, const Value *values, uint64_t count, uint64_t *sums,
                     int piece)
{
    for (uint64_t first = 0; first < count; first += piece) {
        auto summands = thrust::make_transform_iterator(
            thrust::counting_iterator<int>(0),
            summand_of_piece<Value>{values + first, first ? sums + first - 1 : nullptr});
        run_with_scratch(allocator, "scanning", [&](void *scratch, size_t &bytes) {
            return cub::DeviceScan::InclusiveSum(scratch, bytes, summands, sums + first,
                                                 static_cast<int>(min_u64(piece, count - first)),
                                                 allocator.stream());
        });
    }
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

uint64_t unique_keys(device_allocator &allocator, const uint64_t *keys, uint64_t count, uint64_t *kept,
                     int piece)
{
    device_scalar<uint64_t> kept_of_piece(allocator);
    uint64_t kept_count = 0;
    for (uint64_t first = 0; first < count; first += piece) {
        // A later piece starts a key early and writes that one again, so a run across the cut is kept once.
        uint64_t overlap = first ? 1 : 0;
        kept_count -= overlap;
        run_with_scratch(allocator, "dropping repeats", [&](void *scratch, size_t &bytes) {
            return cub::DeviceSelect::Unique(
                scratch, bytes, keys + first - overlap, kept + kept_count, kept_of_piece.data(),
                static_cast<int>(min_u64(piece, count - first) + overlap), allocator.stream());
        });
        kept_count += kept_of_piece.read();
    }
    return kept_count;
}

void exclusive_sums(device_allocator &allocator, const uint32_t *values, uint64_t count, uint64_t *sums,
                    int piece)
{
    check(cudaMemsetAsync(sums, 0, sizeof *sums, allocator.stream()), "scanning");
    scan_in_64_bits(allocator, values, count, sums + 1, piece);
}

void inclusive_sums(device_allocator &allocator, const uint64_t *values, uint64_t count, uint64_t *sums,
                    int piece)
{
    scan_in_64_bits(allocator, values, count, sums, piece);
}

} // namespace gmine
