/* Rounding, bounds and bit counts. */
#pragma once

#include "prims/portable.h"

HOST_DEVICE uint64_t min_u64(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

HOST_DEVICE uint64_t max_u64(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

HOST_DEVICE uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

HOST_DEVICE uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

/* Right for every value, where adding divisor - 1 first would wrap. */
HOST_DEVICE uint64_t divide_up(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

HOST_DEVICE uint64_t round_up(uint64_t value, uint64_t multiple)
{
    return divide_up(value, multiple) * multiple;
}

/* The bits needed to write the value: 0 for 0. */
HOST_DEVICE unsigned bit_width(uint64_t value)
{
#ifdef __CUDA_ARCH__
    return 64U - (unsigned)__clzll((long long)value);
#else
    return value ? 64U - (unsigned)__builtin_clzll(value) : 0;
#endif
}

HOST_DEVICE unsigned count_ones(uint64_t word)
{
#ifdef __CUDA_ARCH__
    return (unsigned)__popcll(word);
#else
    return (unsigned)__builtin_popcountll(word);
#endif
}

/* The word must not be zero. */
HOST_DEVICE unsigned lowest_one(uint64_t word)
{
#ifdef __CUDA_ARCH__
    return (unsigned)__ffsll((long long)word) - 1;
#else
    return (unsigned)__builtin_ctzll(word);
#endif
}

/* The SplitMix64 finaliser: a bijection in which every input bit reaches every output bit. */
HOST_DEVICE uint64_t mix_bits(uint64_t value)
{
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}
