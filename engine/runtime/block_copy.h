/* A copy between a job's memory and elsewhere. */
#pragma once

#include "prims/portable.h"

typedef enum {
    COPY_FROM_HOST,
    COPY_TO_HOST,
    ADD_TO_HOST,    /* Cells of 64 bits, or of 32 whose sums fit. */
    COPY_ON_DEVICE, /* From any array that kernels can read. */
    FILL_WITH_ZEROS /* Has no source. */
} copy_kind;

typedef struct {
    copy_kind kind;
    void *target;
    const void *source;
    uint64_t bytes;
} block_copy;

/* The host's part of a copy. */
static inline void copy_or_add(void *target, const void *source, uint64_t bytes, bool adds)
{
    if (!adds) {
        __builtin_memcpy(target, source, bytes);
        return;
    }
    /* Two narrow cells add as one word, since neither carries. They need not be aligned as one. */
    typedef uint64_t __attribute__((aligned(4), may_alias)) word;
    for (uint64_t i = 0; i < bytes / sizeof(word); i++) {
        ((word *)target)[i] += ((const word *)source)[i];
    }
    if (bytes % sizeof(word)) {
        ((uint32_t *)target)[bytes / 4 - 1] += ((const uint32_t *)source)[bytes / 4 - 1];
    }
}
