// Two ways to count keys in shared memory. Both start as zero bytes. All lanes of a warp call add() together,
// which calls found(how often it had been added before) for each key of a chunk, and found(0) for each gap.
#pragma once

#include "prims/cuda/balance/chunk_walk.cuh"

namespace gmine
{

// An address in shared memory. Hiding where it came from keeps it in a register; the compiler would rather
// spend four instructions on it at every use.
__device__ inline uint32_t shared_address(const void *memory)
{
    auto address = static_cast<uint32_t>(__cvta_generic_to_shared(memory));
    asm("" : "+r"(address));
    return address;
}

// Returns the word from before, or 0 if not `wanted`. There is no branch, so that several can overlap.
__device__ inline uint32_t shared_add_if(bool wanted, uint32_t address, uint32_t amount)
{
    uint32_t before = 0;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p atom.shared.add.u32 %0, [%1], %2; }"
                 : "+r"(before)
                 : "r"(address), "r"(amount), "r"(static_cast<uint32_t>(wanted))
                 : "memory");
    return before;
}

// Stores the value if the word is 0. Returns the word from before, or `otherwise` if not `wanted`.
__device__ inline uint32_t shared_claim_if(bool wanted, uint32_t address, uint32_t value, uint32_t otherwise)
{
    uint32_t before = otherwise;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %3, 0; @p atom.shared.cas.b32 %0, [%1], 0, %2; }"
                 : "+r"(before)
                 : "r"(address), "r"(value), "r"(static_cast<uint32_t>(wanted))
                 : "memory");
    return before;
}

// For a few keys from a wide range. It cannot fill up, because the caller adds no more than capacity().
class hashed_counters
{
public:
    static constexpr unsigned bytes_per_slot = 6;

    __host__ __device__ static uint32_t slots_in(uint32_t bytes) { return bytes / bytes_per_slot / 8 * 8; }

    // Counts are 16 bits wide, which bounds this too.
    __host__ __device__ static uint32_t capacity(uint32_t bytes)
    {
        return min_u32(slots_in(bytes) / 5 * 4, UINT16_MAX);
    }

    // Uses only part of the memory if few additions are coming, so that there is less to clear.
    __device__ hashed_counters(uint32_t *memory, uint32_t bytes, uint64_t most_additions)
        : keys_(shared_address(memory)), slots_(min_u64(slots_in(bytes), most_additions / 2 * 8 + 8))
    {
    }

    __device__ uint32_t bytes() const { return slots_ * bytes_per_slot; }

    // Keys must be below `end`, or they count as gaps. Most settle in one of two slots, which all four try at
    // once; the rest search on from the second. A key's first addition, the most common case, sets no count.
    template <class Found>
    __device__ void add(const item_chunk &chunk, uint32_t end, Found found) const
    {
        uint32_t slots[item_chunk::size] = {};
        uint32_t held[item_chunk::size] = {};
        auto is_taken = [&](unsigned i) { return held[i] && held[i] != chunk.items[i] + 1; };
        auto try_again = [&](unsigned i, uint32_t slot) {
            slots[i] = is_taken(i) ? slot : slots[i];
            held[i] = shared_claim_if(is_taken(i), keys_ + 4 * slots[i], chunk.items[i] + 1, held[i]);
        };
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            slots[i] = __umulhi(chunk.items[i] * 0x9e3779b1U, slots_);
            held[i] = shared_claim_if(chunk.has(i) & (chunk.items[i] < end), keys_ + 4 * slots[i],
                                      chunk.items[i] + 1, 0);
        }
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            try_again(i, __umulhi(chunk.items[i] * 0x85ebca6bU, slots_));
        }
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            while (__any_sync(all_lanes, is_taken(i))) {
                try_again(i, slots[i] + 1 == slots_ ? 0 : slots[i] + 1);
            }
        }
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            unsigned shift = slots[i] * 16;
            uint32_t counts = shared_add_if(held[i] != 0, keys_ + 4 * (slots_ + slots[i] / 2),
                                            __funnelshift_l(0, 1, shift));
            found((held[i] != 0) + (__funnelshift_r(counts, 0, shift) & 0xffffU));
        }
    }

private:
    uint32_t keys_;
    uint32_t slots_;
};

// For every key from the first up, packed at a width that divides 32. No count may outgrow that width.
class packed_counters
{
public:
    __device__ packed_counters(uint32_t *memory, unsigned bits, uint32_t first_key)
        : origin_(8 * shared_address(memory) - first_key * bits), bits_(bits),
          mask_(UINT32_MAX >> (32 - bits))
    {
    }

    __device__ uint32_t bytes(uint32_t keys) const { return (keys * bits_ + 7) / 8; }

    // Funnel shifts take their distance modulo 32, which saves an instruction.
    template <class Found>
    __device__ void add(const item_chunk &chunk, Found found) const
    {
#pragma unroll
        for (unsigned i = 0; i < item_chunk::size; i++) {
            uint32_t bit = chunk.items[i] * bits_ + origin_;
            uint32_t before = shared_add_if(chunk.has(i), bit / 32 * 4, __funnelshift_l(0, 1, bit));
            found(__funnelshift_r(before, 0, bit) & mask_);
        }
    }

private:
    uint32_t origin_; // The address of key 0's counter, in bits.
    unsigned bits_;
    uint32_t mask_;
};

} // namespace gmine
