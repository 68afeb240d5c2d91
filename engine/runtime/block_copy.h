/* A copy between a job's memory and elsewhere. */
#pragma once

#include "prims/portable.h"

typedef enum {
    COPY_FROM_HOST,
    COPY_TO_HOST,
    ADD_TO_HOST,    /* As 64-bit words. */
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
    for (uint64_t i = 0; i < bytes / sizeof(uint64_t); i++) {
        ((uint64_t *)target)[i] += ((const uint64_t *)source)[i];
    }
}
