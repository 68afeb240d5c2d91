/* Random draws that depend only on the seed and on the sample's number, so that any thread, device or rank
 * may take any sample. */
#pragma once

#include "prims/binary_search.h"
#include "prims/count128.h"
#include "prims/integers.h"

/* SplitMix64. */
#define DRAW_STRIDE 0x9e3779b97f4a7c15U

typedef struct {
    uint64_t state;
} random_draws;

HOST_DEVICE random_draws draws_of_sample(uint64_t seed, uint64_t number)
{
    random_draws draws = {mix_bits(mix_bits(seed) ^ mix_bits(~number))};
    return draws;
}

HOST_DEVICE uint64_t scaled_below(uint64_t random, uint64_t bound)
{
    return (uint64_t)((count128)random * bound >> 64);
}

HOST_DEVICE uint64_t draw_below(random_draws *draws, uint64_t bound)
{
    draws->state += DRAW_STRIDE;
    return scaled_below(mix_bits(draws->state), bound);
}

/* From 0 up to, but not including, 1. */
HOST_DEVICE double draw_fraction(random_draws *draws)
{
    const uint64_t steps = (uint64_t)1 << 53;
    return (double)draw_below(draws, steps) / (double)steps;
}

/* One of `count` items, each as likely as its weight. `sums` has those before each, and after the last. */
HOST_DEVICE uint64_t draw_by_weight(random_draws *draws, const uint64_t *sums, uint64_t count)
{
    return segment_of(sums, count, sums[0] + draw_below(draws, sums[count] - sums[0]));
}

/* Weights are whole numbers, whose sums do not depend on their order. So many bits keep those within a word.
 */
static inline int weight_bits_for(uint64_t item_count)
{
    return (int)min_u32(31, 63 - bit_width(item_count));
}
