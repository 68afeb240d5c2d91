/* Makes a table cell by cell, along each row.
 *
 * The first failure is kept and makes the later calls do nothing, so only table_finish() needs checking.
 * The memory counts against the host budget until then. */
#pragma once

#include "engine/graph/placement.h"
#include "io/table/table.h"
#include "prims/count128.h"

typedef struct {
    gmine_context *context;
    gmine_table *table;
    gmine_status status;
    size_t cell_capacity, string_capacity; /* Both in bytes. */
    size_t report_bytes;                   /* The strings up to here hold the report. */
} table_builder;

/* Memory is taken for `expected_rows` at once; more may be added. */
table_builder table_start(gmine_context *context, const table_column *columns, size_t column_count,
                          size_t expected_rows);

/* The column at `place` stands for `count` of them, whose names end in the numbers from `first` up. */
typedef struct {
    size_t place, first, count;
} column_numbering;

table_builder table_start_numbered(gmine_context *context, const table_column *columns, size_t column_count,
                                   column_numbering numbering);

void table_add_number(table_builder *builder, uint64_t number);
void table_add_text(table_builder *builder, const char *text);

/* One of the user's ids or labels, which stays a number if it is one. */
void table_add_name(table_builder *builder, const name_table *names, uint32_t index);

/* The name of the graph that has this slot, in a collection; otherwise nothing. */
void table_add_graph_of_slot(table_builder *builder, const gmine_graph *graph, uint32_t slot);

/* A count that has overflowed fails the table. */
void table_add_count(table_builder *builder, count128 count);

/* A count of any magnitude, in decimal. */
void table_add_digits(table_builder *builder, const char *digits);

/* For a job that fills many rows itself, in any order. Returns their cells, which stay in place until more
 * are added, or NULL after a failure. */
table_cell *table_add_rows(table_builder *builder, size_t row_count);
table_cell table_text_cell(table_builder *builder, const char *text);
table_cell table_digits_cell(table_builder *builder, const char *digits);
table_cell table_name_cell(table_builder *builder, const name_table *names, uint32_t index);
table_cell table_count_cell(table_builder *builder, count128 count);

/* A cell may stand in any number of rows. */
void table_add_cell(table_builder *builder, table_cell cell);

/* Lets the last columns be written as npy. */
void table_end_in_array(table_builder *builder, size_t column_count);

/* The same for one column, as a table_pivot. The second gives its `places`, to be filled; NULL after a
 * failure. */
void table_pivot_to_array(table_builder *builder, size_t column, size_t rows, size_t width);
uint64_t *table_add_places(table_builder *builder, size_t count);

/* The report is written in the order of these calls. `counted` is for the caption, and may be NULL. */
void table_report_graph(table_builder *builder, const gmine_graph *graph, const char *counted);
void table_report_run(table_builder *builder, const run_report *run);
void table_report_text(table_builder *builder, const char *key, const char *text);
void table_report_number(table_builder *builder, const char *key, uint64_t number);
void table_report_real(table_builder *builder, const char *key, double number);

/* Forgets the rows once they have been streamed, and keeps the report. */
void table_drop_rows(table_builder *builder);

/* Hands the table over, or frees it and returns the first failure. */
gmine_status table_finish(table_builder *builder, gmine_table **table);
void table_discard(table_builder *builder);
