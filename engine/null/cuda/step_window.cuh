// Lets a block take the next steps of a sequential process at once, one to a thread, with the result of
// taking them in turn.
//
// Idea: all steps are judged on the state before the first. Each then names the keys that it would change,
// and checks those that it has read. The steps before the first that read what an earlier one changes are
// right, and touch no key in common. (Allendorf et al., IPDPS 2022, resolve such conflicts instead.)
#pragma once

#include "prims/cuda/thread_group.cuh"
#include "prims/integers.h"

namespace gmine
{

// A word of the table has a key's fingerprint, and below it the first step that changes the key. Keys that it
// cannot tell apart only end a window early.
class step_window
{
    static constexpr unsigned step_bits = 9;
    static constexpr unsigned words_per_step = 16;
    static constexpr uint32_t empty = UINT32_MAX;

public:
    static constexpr unsigned most_steps = 1 << step_bits; // The block's threads, a power of 2.
    static constexpr unsigned most_changes = 6;            // By one step.
    static constexpr unsigned bytes_per_step = words_per_step * sizeof(uint32_t);

    // The whole block calls it. A step has for_each_read(visit) and for_each_changed(visit). Returns how many
    // are right. The block must synchronise before the next call.
    template <class Step>
    __device__ static unsigned settled_steps(const Step &step)
    {
        __shared__ unsigned first_conflict;
        uint32_t *table = thread_group<most_steps>::shared_words(0);
        for (unsigned i = 0; i < words_per_step / 4; i++) {
            reinterpret_cast<uint4 *>(table)[i * blockDim.x + threadIdx.x] = {empty, empty, empty, empty};
        }
        if (threadIdx.x == 0) {
            first_conflict = blockDim.x;
        }
        __syncthreads();
        step.for_each_changed([&](uint64_t key) { mark(table, hash_of(key)); });
        __syncthreads();
        bool conflicts = false;
        step.for_each_read([&](uint64_t key) { conflicts |= is_marked_earlier(table, hash_of(key)); });
        if (conflicts) {
            atomicMin(&first_conflict, threadIdx.x);
        }
        __syncthreads();
        return first_conflict;
    }

private:
    struct hashed_key {
        uint32_t slot, own_word;
    };

    __device__ static uint32_t wrapped(uint32_t slot) { return slot & (words_per_step * blockDim.x - 1); }
    __device__ static bool has_fingerprint(uint32_t word, hashed_key key)
    {
        return (word ^ key.own_word) < most_steps;
    }

    // The fingerprint's top bit is 0, so no word is empty.
    __device__ static hashed_key hash_of(uint64_t key)
    {
        uint64_t hash = mix_bits(key);
        return {wrapped(hash), static_cast<uint32_t>(hash >> (33 + step_bits)) << step_bits | threadIdx.x};
    }

    __device__ static void mark(uint32_t *table, hashed_key key)
    {
        for (uint32_t found = 0; (found = atomicCAS(table + key.slot, empty, key.own_word)) != empty;
             key.slot = wrapped(key.slot + 1)) {
            if (has_fingerprint(found, key)) {
                atomicMin(table + key.slot, key.own_word);
                return;
            }
        }
    }

    __device__ static bool is_marked_earlier(const uint32_t *table, hashed_key key)
    {
        while (table[key.slot] != empty && !has_fingerprint(table[key.slot], key)) {
            key.slot = wrapped(key.slot + 1);
        }
        return table[key.slot] < key.own_word;
    }
};

} // namespace gmine
