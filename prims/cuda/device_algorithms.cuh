// CUB's device-wide algorithms with 64-bit counts, and scratch space from the caller's allocator. They are
// instantiated once, because each costs seconds to compile.
#pragma once

#include <array>

#include "prims/cuda/buffer.cuh"

namespace gmine
{

// Stable sorts of the first `count` items. They use `spare` as a second buffer and may exchange the two.
void sort_keys(device_allocator &allocator, buffer<uint64_t> &keys, buffer<uint64_t> &spare, uint64_t count,
               unsigned first_bit, unsigned end_bit);
void sort_pairs(device_allocator &allocator, buffer<uint32_t> &keys, buffer<uint32_t> &values, uint64_t count,
                unsigned end_bit);

// The same from the first array of each pair. They return whether the result is in the second.
bool sort_keys(device_allocator &allocator, std::array<uint64_t *, 2> keys, uint64_t count,
               unsigned first_bit, unsigned end_bit);
bool sort_pairs(device_allocator &allocator, std::array<uint32_t *, 2> keys, std::array<uint32_t *, 2> values,
                uint64_t count, unsigned end_bit);

// The CUB of CUDA 12 counts the items of a scan or a selection in an int, so those take a piece at a time.
constexpr int largest_piece = 1 << 30;

// Keeps the first of each run of equal keys, and returns how many there are.
uint64_t unique_keys(device_allocator &allocator, const uint64_t *keys, uint64_t count, uint64_t *kept,
                     int piece = largest_piece);

// Writes count + 1 sums, of which the last is the total. Sums are 64-bit, whatever the input.
void exclusive_sums(device_allocator &allocator, const uint32_t *values, uint64_t count, uint64_t *sums,
                    int piece = largest_piece);

// The sums may take the place of the values.
void inclusive_sums(device_allocator &allocator, const uint64_t *values, uint64_t count, uint64_t *sums,
                    int piece = largest_piece);

// CUB's convention: called without scratch space, an algorithm only says how much it needs.
template <class Algorithm>
void run_with_scratch(device_allocator &allocator, const char *action, Algorithm algorithm)
{
    size_t bytes = 0;
    check(algorithm(nullptr, bytes), action);
    buffer<char> scratch(allocator, bytes, residence::prefer_device);
    check(algorithm(scratch.data(), bytes), action);
}

// Bounds the scratch space that any of these takes for `count` items.
constexpr uint64_t algorithm_scratch_bytes(uint64_t count)
{
    return count / 2 + (64 << 10);
}

} // namespace gmine
