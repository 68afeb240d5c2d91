/* The result table, as its readers and writers see it. table_builder.h makes one.
 *
 * A cell is one word, so a table of numbers costs no more than their array. A number below 2^63 is its own
 * cell. Any other cell is a tag and the offset of a string: text, or the digits of a larger number. */
#pragma once

#include "engine/runtime/context.h"
#include "prims/decimal.h"

typedef uint64_t table_cell;

#define CELL_IS_STRING ((table_cell)1 << 63)
#define CELL_IS_DIGITS ((table_cell)1 << 62)
#define CELL_OFFSET(cell) ((cell) & (CELL_IS_DIGITS - 1))

enum { MAX_COLUMNS = 4096, MAX_REPORT_ITEMS = 25 };

typedef enum {
    COLUMN_NUMBER, /* A number in JSON: surely below 2^53, or a real as text, or empty for null. */
    COLUMN_COUNT,  /* Of any magnitude, and so a string in JSON. */
    COLUMN_TEXT    /* Users' ids are text in every output, even where they are stored as numbers. */
} column_kind;

typedef struct {
    const char *name;
    column_kind kind;
} table_column;

static const table_column graph_column = {"graph", COLUMN_TEXT};

/* One column of counts as an array, which they fill row by row. */
typedef struct {
    size_t column; /* 0 if there is no such array. */
    size_t rows, width;
    uint64_t *places; /* For each count, rising, if the array's other cells are 0; or NULL. */
} table_pivot;

/* Items whose keys start with this are known only when a job ends, and are written after the rows. */
#define RUN_PREFIX "run."

typedef struct {
    const char *key; /* Static text: a dotted path in the JSON output. Keys of one object stay together. */
    size_t offset;   /* Of the value, in `strings`. */
    bool is_number;
} report_item;

/* Its arrays come from malloc(), since it may outlive its context. */
struct gmine_table {
    size_t column_count;
    table_cell *cells; /* Row by row. */
    size_t cell_count;
    char *strings;
    size_t string_bytes;
    report_item report[MAX_REPORT_ITEMS];
    size_t report_count;
    size_t array_columns; /* The last columns, if they are counts that make sense as an array; or 0. */
    table_pivot pivot;
    bool has_digits;        /* Whether any cell may have CELL_IS_DIGITS. */
    unsigned threads;       /* That may write it. */
    table_column columns[]; /* Their names follow them. */
};

static inline bool table_has_estimates(const gmine_table *table)
{
    return gmine_table_report(table, "estimate.error") != NULL;
}

/* A number is spelled at the end of `scratch`. */
static inline const char *cell_text(const gmine_table *table, table_cell cell,
                                    char scratch[GMINE_SCRATCH_SIZE])
{
    return cell & CELL_IS_STRING ? table->strings + CELL_OFFSET(cell)
                                 : number_text(cell, scratch, GMINE_SCRATCH_SIZE);
}
