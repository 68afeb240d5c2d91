/* Counts of packed patterns on the host. Where a tally would hash each row, a list is sorted on all threads.
 *
 * Counts are taken modulo 2^128, so a row may be a negative correction until the list is merged. */
#pragma once

#include "engine/packed/packing.h"
#include "engine/pattern/tally.h"
#include "engine/runtime/cpu/key_sort.h"

BEGIN_C_LINKAGE

/* It starts with only its packing set. */
typedef struct {
    pattern_packing packing;
    keyed_count *rows;
    uint64_t row_count, capacity;
} packed_list;

static inline count128 count_of_row(const keyed_count *row)
{
    return (count128)row->high << 64 | row->low;
}

HOST_DEVICE keyed_count row_of_count(packed_pattern pattern, count128 count)
{
    keyed_count row = {pattern, (uint64_t)count, (uint64_t)(count >> 64)};
    return row;
}

gmine_status packed_list_append(gmine_context *context, packed_list *list, const keyed_count *rows,
                                uint64_t count);

/* Leaves one row for each canonical pattern whose count is not zero, in rising order. */
gmine_status packed_list_merge(work_unit work, packed_list *list);

/* The same, with the rows of all ranks. */
gmine_status packed_list_merge_ranks(work_unit work, packed_list *list);

/* In a merged list, the end of the rows that have the shape of this one. */
uint64_t end_of_shape(const packed_list *list, uint64_t row);

/* Adds a merged list to an array from host_allocate(), in the order of pattern_compare(). */
gmine_status packed_list_unpack(work_unit work, const packed_list *list, pattern_count **rows,
                                size_t *row_count);

gmine_status packed_list_tally(gmine_context *context, const packed_list *list, pattern_tally *tally);

void packed_list_free(packed_list *list);

END_C_LINKAGE
