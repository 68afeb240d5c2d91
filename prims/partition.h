/* One of several even parts of some numbered items, for workers that cannot talk to each other while they
 * work. */
#pragma once

#include "prims/integers.h"

/* A zeroed partition is the whole. */
typedef struct {
    uint32_t index, count;
} partition;

HOST_DEVICE bool partition_is_whole(partition part)
{
    return part.count <= 1;
}

/* Items go round the workers and then back again, which cancels a steady rise in their cost. Each such trip
 * starts at a random worker, so that no period in the costs favours one. */
HOST_DEVICE bool partition_has(partition part, uint32_t item)
{
    if (partition_is_whole(part)) {
        return true;
    }
    uint32_t round = item / part.count;
    uint32_t place = round % 2 ? part.count - 1 - item % part.count : item % part.count;
    uint32_t start = (uint32_t)(mix_bits(round / 2) >> 33);
    return (start + place) % part.count == part.index;
}
