/* One thread as the only lane of engine/clique/root_view.h. */
#pragma once

#include "prims/best_popcount.h"
#include "prims/portable.h"

#define LANE_FUNCTION ALWAYS_INLINE
typedef uint64_t set_word;
enum { LANES = 1 };

LANE_FUNCTION uint32_t own_lane(void)
{
    return 0;
}

LANE_FUNCTION set_word own_bits(set_word word)
{
    return word;
}

LANE_FUNCTION void lanes_sync(void) {}

LANE_FUNCTION bool lanes_any(bool condition)
{
    return condition;
}

LANE_FUNCTION uint64_t lanes_total(uint64_t value)
{
    return value;
}

LANE_FUNCTION void set_shared_bit(set_word *word, unsigned bit)
{
    *word |= (set_word)1 << bit;
}

#include "engine/clique/root_view.h"
