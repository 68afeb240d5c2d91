// A segment walk that hands each lane four items from one 16-byte load, so that finding a lane's list costs
// a quarter as much. It pays for lists of about ten items and more.
//
// Limits: the array that holds the lists must be aligned and padded to 16 bytes.
#pragma once

#include "prims/cuda/balance/segment_walk.cuh"

namespace gmine
{

struct item_chunk {
    static constexpr unsigned size = 4;

    uint32_t items[size];
    uint32_t owner;
    const uint32_t *address;
    uint32_t index, length; // Of the first item in its list, which wraps if it lies before; and of the list.

    // The first and last chunk of a list may hold items of other lists too.
    __device__ bool has(unsigned item) const { return index + item < length; }
};

// Lives in shared memory, one for each thread group.
template <unsigned THREADS>
class chunk_walk
{
public:
    static constexpr unsigned items_per_round =
        item_chunk::size * segment_walk<THREADS, uint4>::items_per_round;

    // Calls visit(item_chunk) with whole warps, so a chunk may have no item at all. It synchronises as a
    // segment walk does.
    template <class Visit>
    __device__ void run(const uint32_t *list, uint32_t length, Visit visit)
    {
        run(list, length, visit, [](bool /*is_last*/) {});
    }

    template <class Visit, class AfterRound>
    __device__ void run(const uint32_t *list, uint32_t length, Visit visit, AfterRound after_round)
    {
        constexpr unsigned size = item_chunk::size;
        uint32_t before = word_number(list) % size;
        bounds_[thread_group<THREADS>::thread()] = {word_number(list), length};
        walk_.run_with_whole_warps(
            reinterpret_cast<const uint4 *>(list - before), length ? (before + length + size - 1) / size : 0,
            [&](bool exists, uint4 items, uint32_t owner, const uint4 *address) {
                uint2 bounds = bounds_[owner];
                visit(item_chunk{{items.x, items.y, items.z, items.w},
                                 owner,
                                 reinterpret_cast<const uint32_t *>(address),
                                 word_number(address) - bounds.x,
                                 exists ? bounds.y : 0});
            },
            after_round);
    }

private:
    __device__ static uint32_t word_number(const void *address)
    {
        return reinterpret_cast<uintptr_t>(address) / sizeof(uint32_t);
    }

    segment_walk<THREADS, uint4> walk_;
    uint2 bounds_[THREADS];
};

} // namespace gmine
