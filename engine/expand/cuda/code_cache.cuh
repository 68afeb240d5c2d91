// Adds to the pattern counters, through a cache of pattern codes in each block's shared memory.
#pragma once

#include <cuda/atomic>

#include "engine/expand/cuda/pattern_counters.cuh"

namespace gmine
{

// A pattern is too wide for one atomic, so its slot is marked busy while its entry is written.
__device__ __noinline__ inline void add_pattern(const counters_view &table, const pattern_id &pattern,
                                                int64_t amount)
{
    for (uint32_t index = __umulhi(pattern_hash(&pattern), table.slot_count);;) {
        cuda::atomic_ref<uint32_t, cuda::thread_scope_device> slot(table.slots[index]);
        uint32_t state = slot.load(cuda::memory_order_acquire);
        if (state == counters_view::free_slot &&
            slot.compare_exchange_strong(state, counters_view::busy_slot, cuda::memory_order_acquire)) {
            uint32_t entry = atomicAdd(table.entry_count, 1);
            table.entries[entry] = {pattern, amount};
            slot.store(counters_view::first_entry + entry, cuda::memory_order_release);
            return;
        }
        if (state >= counters_view::first_entry) {
            raw_count &entry = table.entries[state - counters_view::first_entry];
            if (pattern_equal(&entry.pattern, &pattern)) {
                atomic_add_u64(reinterpret_cast<uint64_t *>(&entry.count), amount);
                return;
            }
            index = index + 1 == table.slot_count ? 0 : index + 1;
        }
    }
}

__device__ __noinline__ inline void add_code(const counters_view &table, const pattern_coding &coding,
                                             uint64_t code, int64_t amount)
{
    add_pattern(table, pattern_of_code(&coding, code), amount);
}

// Lives in shared memory, one for each block. A code keeps its place for the whole kernel.
class code_cache
{
public:
    __device__ void clear()
    {
        for (unsigned i = threadIdx.x; i < size; i += blockDim.x) {
            codes_[i] = no_code;
            counts_[i] = 0;
        }
        __syncthreads();
    }

    // Shared atomics are fast only on 32 bits, so large amounts and large sums move on to the table.
    __device__ void add(const counters_view &table, const pattern_coding &coding, uint64_t code,
                        int64_t amount)
    {
        constexpr int largest_amount = 1 << 20;
        constexpr int largest_sum = 1 << 30;
        unsigned place = llabs(amount) < largest_amount ? find(code) : size;
        if (place < size) {
            int before = atomicAdd(&counts_[place], static_cast<int>(amount));
            amount = abs(before) > largest_sum ? atomicExch(&counts_[place], 0) : 0;
        }
        if (amount) {
            add_code(table, coding, code, amount);
        }
    }

    __device__ void flush(const counters_view &table, const pattern_coding &coding) const
    {
        __syncthreads();
        for (unsigned i = threadIdx.x; i < size; i += blockDim.x) {
            if (counts_[i]) {
                add_code(table, coding, codes_[i], counts_[i]);
            }
        }
    }

private:
    static constexpr unsigned size_bits = 10;
    static constexpr unsigned size = 1U << size_bits;
    static constexpr unsigned long long no_code = UINT64_MAX;

    // The code's place, or `size` if the places that it may have are taken.
    __device__ unsigned find(uint64_t code)
    {
        constexpr unsigned ways = 4;
        unsigned home =
            (static_cast<uint32_t>(code) + static_cast<uint32_t>(code >> 32) * 0x85ebca6bU) * 0x9e3779b1U >>
            (32 - size_bits);
#pragma unroll 1
        for (unsigned way = 0; way < ways; way++) {
            // Lanes often bring the same code, and their atomics would take turns.
            unsigned long long found =
                cuda::atomic_ref<unsigned long long, cuda::thread_scope_block>(codes_[home ^ way])
                    .load(cuda::memory_order_relaxed);
            found = found == no_code ? atomicCAS(&codes_[home ^ way], no_code, code) : found;
            if (found == code || found == no_code) {
                return home ^ way;
            }
        }
        return size;
    }

    unsigned long long codes_[size];
    int counts_[size];
};

} // namespace gmine
