/* Each slot's distinct neighbours, in no order: the first half of building a graph. */
#pragma once

#include "engine/graph/edge_list.h"
#include "engine/runtime/work.h"
#include "prims/integers.h"

/* A bucket is 2^bucket_bits slots in a row, whose lists follow one another from the bucket's start. */
typedef struct {
    uint32_t slot_count, bucket_count;
    unsigned bucket_bits;
    uint64_t buckets_per_thread; /* That make one more thread worth starting. */
    uint64_t *bucket_starts;
    uint32_t *ends;
    uint32_t *degrees; /* By slot, as is the next. */
    uint8_t *has_loop;
    uint64_t loop_count;
} slot_lists;

static inline uint32_t first_slot_of(const slot_lists *lists, uint64_t bucket)
{
    return (uint32_t)min_u64(bucket << lists->bucket_bits, lists->slot_count);
}

/* Frees the rows as early as it can, unless they are to be kept. Free the lists after a failure too. */
gmine_status slot_lists_create(work_unit work, edge_list *edges, bool keep_rows, slot_lists *lists);
void slot_lists_free(slot_lists *lists);
