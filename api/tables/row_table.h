/* A table with a row for each vertex, edge or arc: the user's ids, and then counts. */
#pragma once

#include "engine/jobs/rows/row_counts.h"
#include "io/table/table_builder.h"

typedef struct {
    bool has_sum;     /* As the column `count`. */
    const char *stem; /* Of the numbered columns that follow. */
    size_t first_number, numbered;
    const char *counted; /* For the caption. */
} row_columns;

/* Makes the table, and has fill() write every row. The caller adds the rest of the report, and finishes it.
 */
table_builder fill_row_table(const gmine_graph *graph, row_kind kind, row_columns columns,
                             gmine_status (*fill)(const void *state, const row_table *rows),
                             const void *state);

/* The same from counts on the host. */
table_builder tabulate_row_counts(const running_job *job, row_kind kind, const row_counts *counts,
                                  shown_columns shown, row_columns columns);
