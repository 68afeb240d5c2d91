/* Writes tables as aligned text, TSV, CSV or JSON, whole or a batch of rows at a time.
 *
 * To stream, fill a table with some rows, call table_writer_rows() and table_drop_rows(), and repeat.
 * Each call flushes, and gives GMINE_ERROR_OUTPUT with errno set once a write has failed. */
#pragma once

#include "io/table/table.h"
#include "io/write/text_output.h"

typedef struct {
    text_output output;
    gmine_format format;
    bool has_heading;
    bool has_rows;
    bool may_be_misread;        /* A TSV cell may; see prims/safe_text.h. */
    size_t widths[MAX_COLUMNS]; /* Aligned columns widen with each batch, and never shrink. */
} table_writer;

void table_writer_start(table_writer *writer, gmine_format format, FILE *stream);

/* The first call writes the heading too. */
gmine_status table_writer_rows(table_writer *writer, const gmine_table *table);

/* Writes the last rows, and what follows them. */
gmine_status table_writer_finish(table_writer *writer, const gmine_table *table);
