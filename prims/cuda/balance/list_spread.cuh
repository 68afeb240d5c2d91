// Lays the lists of a warp's lanes end to end, so that it can test their items 32 at a time.
//
// Unlike segment_walk it keeps the warp together and nothing in shared memory, so a walk can stop at any
// item and go on later. The lists may be of any length.
#pragma once

#include "prims/cuda/warp.cuh"
#include "prims/integers.h"

namespace gmine
{

template <class T>
__device__ T from_lane(T value, unsigned lane)
{
    return __shfl_sync(all_lanes, value, static_cast<int>(lane));
}

template <class T>
__device__ T *from_lane(T *pointer, unsigned lane)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): only integers can be shuffled.
    return reinterpret_cast<T *>(from_lane(reinterpret_cast<uintptr_t>(pointer), lane));
}

__device__ inline count128 from_lane(count128 value, unsigned lane)
{
    uint64_t low = from_lane(static_cast<uint64_t>(value), lane);
    return count128{from_lane(static_cast<uint64_t>(value >> 64), lane)} << 64 | low;
}

// As segment_of(), with the whole warp asking for one position and testing 32 starts at a time.
__device__ inline uint64_t warp_segment_of(const uint64_t *starts, uint64_t count, uint64_t position)
{
    uint64_t first = 0;
    while (count > 1) {
        uint64_t step = divide_up(count, warp_size);
        uint64_t tested = step * lane_id();
        uint64_t skipped =
            step *
            (__popc(__ballot_sync(all_lanes, tested < count && starts[first + tested] <= position)) - 1);
        first += skipped;
        count = min_u64(step, count - skipped);
    }
    return first;
}

struct spread_item {
    bool exists;
    unsigned owner; // The lane that brought its list.
    uint32_t value;
};

class list_spread
{
public:
    list_spread() = default;

    // The lane's list is every `stride`th word from `items`. All lanes give the same stride.
    __device__ list_spread(const uint32_t *items, uint32_t length, uint32_t stride)
        : end_(length), stride_(stride)
    {
#pragma unroll
        for (unsigned distance = 1; distance < warp_size; distance *= 2) {
            uint64_t before = __shfl_up_sync(all_lanes, end_, distance);
            end_ += lane_id() >= distance ? before : 0;
        }
        origin_ = items - (end_ - length) * stride;
        total_ = from_lane(end_, warp_size - 1);
    }

    __device__ uint64_t total() const
    {
        return total_;
    }

    // Of the 32 items from `position`, those that lie in this lane's list or an earlier one.
    __device__ unsigned items_up_to_mine(uint64_t position) const
    {
        return end_ > position ? min_u64(end_ - position, warp_size) : 0;
    }

    // Each lane gets one of the 32 items from `position`.
    __device__ spread_item item_at(uint64_t position) const
    {
        unsigned owner = owner_at(position);
        const uint32_t *address = address_at(position, owner);
        bool exists = position + lane_id() < total_;
        return {exists, owner, exists ? *address : 0};
    }

    // The parts of that, for a caller that reads more than the item.
    __device__ unsigned owner_at(uint64_t position) const
    {
        unsigned mine = items_up_to_mine(position);
        unsigned owner = 0;
#pragma unroll
        for (unsigned step = warp_size / 2; step; step /= 2) {
            owner += from_lane(mine, owner + step - 1) <= lane_id() ? step : 0;
        }
        return owner;
    }

    __device__ const uint32_t *address_at(uint64_t position, unsigned owner) const
    {
        return from_lane(origin_, owner) + (position + lane_id()) * stride_;
    }

private:
    const uint32_t *origin_; // Where position 0 would lie.
    uint64_t end_, total_;
    uint32_t stride_;
};

} // namespace gmine
