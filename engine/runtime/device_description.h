/* What a user or a kernel launch needs to know about one GPU. */
#pragma once

#include "prims/portable.h"

typedef struct {
    int index;
    char name[256];
    uint8_t uuid[16];
    int capability_major, capability_minor;
    unsigned multiprocessors;
    uint64_t memory_bytes;
    unsigned shared_bytes_per_block;
    unsigned shared_bytes_per_multiprocessor;
} device_description;
