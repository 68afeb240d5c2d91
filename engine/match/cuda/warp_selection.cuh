// A selection by a whole warp.
//
// Lane 0 calls it from anywhere in the search, while the other lanes call it in a loop with nothing to ask.
// So there must be one copy of the code, in which they meet.
#pragma once

#include "engine/match/search/selection.h"
#include "prims/cuda/balance/list_spread.cuh"

namespace gmine
{

struct warp_selected {
    selected result;
    bool was_asked; // False once lane 0 has dismissed the others.
};

__device__ inline uint64_t union_of_lanes(uint64_t bits)
{
    for (int distance = warp_size / 2; distance; distance /= 2) {
        bits |= __shfl_xor_sync(all_lanes, bits, distance);
    }
    return bits;
}

// With `enough` at 0, it dismisses the other lanes.
inline __device__ __noinline__ warp_selected select_by_warp(selection s)
{
    __syncwarp();
    s.enough = __shfl_sync(all_lanes, s.enough, 0);
    if (!s.enough) {
        return {};
    }
    s.source = {from_lane(s.source.items, 0), __shfl_sync(all_lanes, s.source.count, 0)};
    s.other = {from_lane(s.other.items, 0), __shfl_sync(all_lanes, s.other.count, 0)};
    s.keeps_shared = __shfl_sync(all_lanes, s.keeps_shared, 0);
    s.target = from_lane(s.target, 0);
    if (s.target) {
        s.plays = from_lane(s.plays, 0);
        s.roles = __shfl_sync(all_lanes, s.roles, 0);
    }
    selected result{};
    for (uint64_t first = 0; first < s.source.count && result.count < s.enough; first += warp_size) {
        bool keeps = first + lane_id() < s.source.count;
        uint32_t vertex = keeps ? s.source.items[first + lane_id()] : 0;
        role_set played = keeps && s.target ? s.plays[vertex] : 0;
        keeps = keeps && list_has(s.other, vertex) == s.keeps_shared && (!s.target || played & s.roles);
        // The target may be the source, so all lanes read before any writes.
        __syncwarp();
        unsigned kept = __ballot_sync(all_lanes, keeps);
        if (keeps && s.target) {
            s.target[result.count + __popc(kept & ((1U << lane_id()) - 1))] = vertex;
            result.reach |= played;
            result.sketch |= sketch_of(vertex);
        }
        result.count += __popc(kept);
    }
    if (s.target) {
        result.reach = union_of_lanes(result.reach);
        result.sketch = union_of_lanes(result.sketch);
    }
    __syncwarp();
    return {result, true};
}

} // namespace gmine

__device__ inline selected select_with_helpers(selection s)
{
    return gmine::select_by_warp(s).result;
}
