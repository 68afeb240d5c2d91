#include "io/table/table.h"

#include "engine/runtime/cpu/thread_pool.h"
#include "prims/integers.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

size_t gmine_table_row_count(const gmine_table *table)
{
    return table ? table->cell_count / table->column_count : 0;
}

size_t gmine_table_column_count(const gmine_table *table)
{
    return table ? table->column_count : 0;
}

const char *gmine_table_column_name(const gmine_table *table, size_t column)
{
    return column < gmine_table_column_count(table) ? table->columns[column].name : NULL;
}

static const table_cell *find_cell(const gmine_table *table, size_t row, size_t column)
{
    bool inside = table && row < gmine_table_row_count(table) && column < table->column_count;
    return inside ? &table->cells[row * table->column_count + column] : NULL;
}

gmine_status gmine_table_u64(const gmine_table *table, size_t row, size_t column, uint64_t *value)
{
    if (!value) {
        return GMINE_ERROR_ARGUMENT;
    }
    *value = 0;
    const table_cell *cell = find_cell(table, row, column);
    if (cell && !(*cell & CELL_IS_STRING)) {
        *value = *cell;
        return GMINE_OK;
    }
    if (!cell || !(*cell & CELL_IS_DIGITS)) {
        return GMINE_ERROR_ARGUMENT;
    }
    errno = 0;
    uint64_t number = strtoull(table->strings + CELL_OFFSET(*cell), NULL, 10);
    if (errno) {
        return GMINE_ERROR_OVERFLOW;
    }
    *value = number;
    return GMINE_OK;
}

typedef struct {
    const table_cell *cells;
    size_t width, column_count;
    uint64_t *values;
    table_cell tags; /* Atomic. */
} column_copy;

static void copy_rows(void *shared, uint64_t first, uint64_t end)
{
    column_copy *copy = shared;
    size_t width = copy->width;
    size_t count = copy->column_count;
    table_cell tags = 0;
    for (uint64_t row = first; row < end; row++) {
        for (size_t column = 0; column < count; column++) {
            tags |= copy->values[row * count + column] = copy->cells[row * width + column];
        }
    }
    __atomic_fetch_or(&copy->tags, tags, __ATOMIC_RELAXED);
}

gmine_status gmine_table_u64_columns(const gmine_table *table, size_t first_column, size_t column_count,
                                     uint64_t *values)
{
    size_t width = gmine_table_column_count(table);
    size_t row_count = gmine_table_row_count(table);
    if (first_column > width || column_count > width - first_column || (!values && row_count)) {
        return GMINE_ERROR_ARGUMENT;
    }
    if (!row_count) {
        return GMINE_OK;
    }
    /* Most of the time goes into touching the caller's fresh pages, which threads can share. */
    enum { CELLS_PER_THREAD = 1 << 19 };
    column_copy copy = {table->cells + first_column, width, column_count, values, 0};
    size_t cells = row_count * column_count;
    thread_pool pool = {.size = table->threads}; /* A table may outlive its context. */
    run_ranges(&pool, row_count, CELLS_PER_THREAD / max_u64(column_count, 1), copy_rows, &copy);
    thread_pool_stop(&pool);
    for (size_t i = 0; copy.tags & CELL_IS_STRING && i < cells; i++) {
        RETURN_IF_FAILED(
            gmine_table_u64(table, i / column_count, first_column + i % column_count, &values[i]));
    }
    return GMINE_OK;
}

const char *gmine_table_text(const gmine_table *table, size_t row, size_t column,
                             char scratch[GMINE_SCRATCH_SIZE])
{
    const table_cell *cell = find_cell(table, row, column);
    return cell && scratch ? cell_text(table, *cell, scratch) : NULL;
}

const char *gmine_table_report(const gmine_table *table, const char *key)
{
    for (size_t i = 0; table && key && i < table->report_count; i++) {
        if (!strcmp(table->report[i].key, key)) {
            return table->strings + table->report[i].offset;
        }
    }
    return NULL;
}

const char *gmine_table_report_key(const gmine_table *table, size_t index)
{
    return table && index < table->report_count ? table->report[index].key : NULL;
}

void gmine_table_free(gmine_table *table)
{
    if (table) {
        free(table->cells);
        free(table->strings);
        free(table->pivot.places);
        free(table);
    }
}
