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

/* This one returns nothing. */
HOST_DEVICE void atomic_raise_u32(uint32_t *value, uint32_t least)
{
#ifdef __CUDA_ARCH__
    if (*(const volatile uint32_t *)value < least) {
        atomicMax(value, least);
    }
#else
    for (uint32_t seen = __atomic_load_n(value, __ATOMIC_RELAXED);
         seen < least &&
         !__atomic_compare_exchange_n(value, &seen, least, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
    }
#endif
}

/* The same, on the host only. */
static inline void atomic_raise_u64(uint64_t *value, uint64_t least)
{
    for (uint64_t seen = __atomic_load_n(value, __ATOMIC_RELAXED);
         seen < least &&
         !__atomic_compare_exchange_n(value, &seen, least, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED);) {
    }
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

HOST_DEVICE uint32_t atomic_and_u32(uint32_t *value, uint32_t bits)
{
#ifdef __CUDA_ARCH__
    return atomicAnd(value, bits);
#else
    return __atomic_fetch_and(value, bits, __ATOMIC_RELAXED);
#endif
}

/* Writes the value if the word is 0, and returns whether it did. */
HOST_DEVICE bool atomic_claim_u64(uint64_t *word, uint64_t value)
{
#ifdef __CUDA_ARCH__
    return !atomicCAS((unsigned long long *)word, 0, (unsigned long long)value);
#else
    uint64_t zero = 0;
    return __atomic_compare_exchange_n(word, &zero, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
#endif
}

/* For words that other threads change. On a GPU they pass the multiprocessor's own cache. */
#ifdef __CUDA_ARCH__
#define SHARED_LOAD(word) (*(const volatile __typeof__(word) *)&(word))
#define SHARED_STORE(word, value) (*(volatile __typeof__(word) *)&(word) = (value))
#else
#define SHARED_LOAD(word) __atomic_load_n(&(word), __ATOMIC_RELAXED)
#define SHARED_STORE(word, value) __atomic_store_n(&(word), value, __ATOMIC_RELAXED)
#endif

/* One before a flag is set, and one after it is seen, hand over all that was written. */
HOST_DEVICE void memory_fence(void)
{
#ifdef __CUDA_ARCH__
    __threadfence();
#else
    __atomic_thread_fence(__ATOMIC_ACQ_REL);
#endif
}
