/* A table with rows for each graph of a collection: its name, and then a job's usual columns. As an array, it
 * has a row for each graph and a column for each thing that is counted. */
#pragma once

#include "engine/jobs/rows/row_counts.h"
#include "io/table/table_builder.h"

table_builder start_graph_table(const gmine_graph *graph, const table_column *columns, size_t column_count,
                                size_t array_width);

/* A column past the last is 0. */
void table_add_row_count(table_builder *table, const row_counts *counts, uint64_t row, uint32_t column);

/* For the caption. */
typedef struct {
    char text[64];
} counted_words;

counted_words counted_at_each(const char *counted, const char *where);
