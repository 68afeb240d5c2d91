// Two ways to count keys in shared memory. Both start as zero bytes, and add() returns how often the key
// had been added before.
#pragma once

#include "integers.h"

namespace gmine
{

// For a few keys from a wide range. It cannot fill up, because the caller adds no more than capacity().
class hashed_counters
{
public:
    static constexpr unsigned bytes_per_slot = 6;

    __host__ __device__ static uint32_t slots_in(uint32_t bytes) { return bytes / bytes_per_slot / 8 * 8; }

    // Counts are 16 bits wide, which bounds this too.
    __host__ __device__ static uint32_t capacity(uint32_t bytes)
    {
        return min_u32(slots_in(bytes) / 8 * 5, UINT16_MAX);
    }

    // Uses only part of the memory if few additions are coming, so that there is less to clear.
    __device__ hashed_counters(uint32_t *memory, uint32_t bytes, uint64_t most_additions)
        : keys_(memory), slots_(min_u64(slots_in(bytes), most_additions / 2 * 8 + 8))
    {
    }

    __device__ uint32_t bytes() const { return slots_ * bytes_per_slot; }

    // The key must be below 2^32 - 1. Its first addition, the most common case, costs one atomic.
    __device__ uint32_t add(uint32_t key) const
    {
        uint32_t slot = __umulhi(key * 0x9e3779b1U, slots_);
        uint32_t found = atomicCAS(keys_ + slot, 0, key + 1);
        while (found && found != key + 1) {
            slot = slot + 1 == slots_ ? 0 : slot + 1;
            found = atomicCAS(keys_ + slot, 0, key + 1);
        }
        unsigned shift = slot % 2 * 16;
        return found ? 1 + (atomicAdd(keys_ + slots_ + slot / 2, 1U << shift) >> shift & 0xffffU) : 0;
    }

private:
    uint32_t *keys_;
    uint32_t slots_;
};

// For every key from 0 up, packed at a width that divides 32. No count may outgrow that width.
class packed_counters
{
public:
    __device__ packed_counters(uint32_t *memory, unsigned bits)
        : words_(memory), bits_(bits), mask_(UINT32_MAX >> (32 - bits))
    {
    }

    __device__ uint32_t bytes(uint32_t keys) const { return (keys * bits_ + 7) / 8; }

    __device__ uint32_t add(uint32_t key) const
    {
        uint32_t bit = key * bits_;
        return atomicAdd(words_ + bit / 32, 1U << bit % 32) >> bit % 32 & mask_;
    }

private:
    uint32_t *words_;
    unsigned bits_;
    uint32_t mask_;
};

} // namespace gmine
