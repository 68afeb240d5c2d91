/* A table that the caller holds goes by the same rules as a file, but its ids stay the caller's. */
#pragma once

#include "io/rows/row_layout.h"
#include "io/text/text.h"

typedef enum { ROW_IS_EDGE, ROW_IS_LIGHT, ROW_IS_NOT_KEPT } row_fate;

typedef struct {
    size_t columns[READ_COLUMNS]; /* As in a row_layout. */
    uint8_t *fates;               /* By row. Free them with host_free(), after a failure too. */
    uint64_t row_count;
} row_selection;

/* The text is CSV, and starts with its header. */
gmine_status select_rows(gmine_context *context, span text, const input_options *options,
                         row_selection *selection);
