/* Random numbers that are the same on every machine. */
#pragma once

#include "prims/integers.h"

static inline uint64_t random_next(uint64_t *state)
{
    return mix_bits(*state += 0x9e3779b97f4a7c15U);
}

static inline uint32_t random_below(uint64_t *state, uint64_t bound)
{
    return (uint32_t)(random_next(state) % bound);
}

static inline bool random_chance(uint64_t *state, double probability)
{
    return (double)(random_next(state) >> 11) < probability * 0x1p53;
}
