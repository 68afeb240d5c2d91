/* Relaxed atomics with one spelling on host and device. Each returns the value from before. */
#pragma once

#include "prims/portable.h"

HOST_DEVICE uint32_t atomic_add_u32(uint32_t *value, uint32_t amount)
{
#ifdef __CUDA_ARCH__
    return atomicAdd(value, amount);
#else
    return __atomic_fetch_add(value, amount, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE uint64_t atomic_add_u64(uint64_t *value, uint64_t amount)
{
#ifdef __CUDA_ARCH__
    return atomicAdd((unsigned long long *)value, (unsigned long long)amount);
#else
    return __atomic_fetch_add(value, amount, __ATOMIC_RELAXED);
#endif
}

HOST_DEVICE uint32_t atomic_or_u32(uint32_t *value, uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return atomicOr(value, bits);
#else
    return __atomic_fetch_or(value, bits, __ATOMIC_RELAXED);
#endif
}

/* A GPU has no atomics on bytes, so the array must be aligned and padded to whole words. */
HOST_DEVICE uint8_t atomic_or_byte(uint8_t *bytes, uint64_t index, uint8_t bits)
{
#ifdef __CUDA_ARCH__
    unsigned shift = 8 * (unsigned)(index % 4);
    return (uint8_t)(atomicOr((uint32_t *)bytes + index / 4, (uint32_t)bits << shift) >> shift);
#else
    return __atomic_fetch_or(bytes + index, bits, __ATOMIC_RELAXED);
#endif
}
