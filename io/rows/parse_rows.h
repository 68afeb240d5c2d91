/* Parses the rest of a source on all threads. */
#pragma once

#include "io/rows/chunk_parser.h"
#include "io/text/text_source.h"

typedef struct {
    uint64_t rows; /* The text rows too. */
    text_row_tally text_rows;
} row_totals;

/* Of several bad lines, the first is the one reported. */
gmine_status parse_rows(text_source *source, const row_layout *layout, row_store *store, row_totals *totals);
