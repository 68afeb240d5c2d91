/* Finding, marking and reordering the slots of an edge list. */
#pragma once

#include "engine/graph/edge_list.h"

/* Threads take rows in slices, and less than one is not worth a second thread. */
enum { SLICE_ROWS = 1 << 14 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "words are read from text, and rows in halves");

/* One half of a packed row. */
typedef uint32_t __attribute__((may_alias)) row_end;

static inline row_end *end_of_row(packed_edge *row, unsigned side)
{
    return (row_end *)row + 1 - side;
}

/* Finds a number among the rising names from `start` up to `end`. */
bool find_number(const name_table *names, uint32_t start, uint32_t end, uint64_t number, uint32_t *slot);

/* Writes the mark for each end of each row into the table for that side. */
void mark_used_slots(gmine_context *context, const edge_list *edges, uint32_t *const tables[2],
                     uint32_t mark);

/* Replaces each end by its entry in the table for that side. */
void renumber_rows(gmine_context *context, edge_list *edges, const uint32_t *first, const uint32_t *second);

/* Makes slots rise with the numbers that they stand for. */
gmine_status sort_slots(gmine_context *context, edge_list *edges);
