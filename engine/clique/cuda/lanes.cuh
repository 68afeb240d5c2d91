// A warp as the lanes of engine/clique/root_view.h.
#pragma once

#include "prims/cuda/warp.cuh"

#define LANE_FUNCTION static __device__ __forceinline__
typedef uint32_t set_word;
enum { LANES = gmine::warp_size };

LANE_FUNCTION uint32_t own_lane()
{
    return gmine::lane_id();
}

LANE_FUNCTION set_word own_bits(set_word word)
{
    return word & 1U << own_lane();
}

LANE_FUNCTION void lanes_sync()
{
    __syncwarp();
}

LANE_FUNCTION bool lanes_any(bool condition)
{
    return __any_sync(gmine::all_lanes, condition);
}

LANE_FUNCTION uint64_t lanes_total(uint64_t value)
{
    return static_cast<uint64_t>(gmine::warp_sum(value));
}

LANE_FUNCTION void set_shared_bit(set_word *word, unsigned bit)
{
    atomicOr(word, 1U << bit);
}

#include "engine/clique/root_view.h"
