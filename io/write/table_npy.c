#include "io/write/table_npy.h"

#include <errno.h>
#include <string.h>

#include "io/write/text_output.h"

static bool counts_fit(const gmine_table *table, size_t first, size_t count)
{
    for (size_t row = 0; table->has_digits && row < gmine_table_row_count(table); row++) {
        for (size_t column = first; column < first + count; column++) {
            uint64_t value = 0;
            if (gmine_table_u64(table, row, column, &value) != GMINE_OK) {
                return false;
            }
        }
    }
    return true;
}

/* A signature, the header's length in two bytes, and the header, padded so that the data is aligned. */
static void put_header(text_output *output, size_t rows, size_t width)
{
    enum { PREAMBLE_BYTES = 10, HEADER_BYTES = 128 - PREAMBLE_BYTES };
    static const unsigned char preamble[PREAMBLE_BYTES] = {0x93, 'N', 'U', 'M',          'P',
                                                           'Y',  1,   0,   HEADER_BYTES, 0};
    char header[HEADER_BYTES];
    int length =
        snprintf(header, sizeof header, "{'descr': '%cu8', 'fortran_order': False, 'shape': (%zu, %zu), }",
                 __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', rows, width);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[HEADER_BYTES - 1] = '\n';
    put_bytes(output, preamble, sizeof preamble);
    put_bytes(output, header, sizeof header);
}

static gmine_status write_pivot(const gmine_table *table, text_output *output)
{
    const table_pivot *pivot = &table->pivot;
    put_header(output, pivot->rows, pivot->width);
    for (uint64_t place = 0, row = 0; place < pivot->rows * pivot->width && !output->error; place++) {
        uint64_t count = 0;
        if (!pivot->places || (row < gmine_table_row_count(table) && pivot->places[row] == place)) {
            (void)gmine_table_u64(table, row++, pivot->column, &count);
        }
        put_bytes(output, &count, sizeof count);
    }
    return output_flush(output);
}

gmine_status table_write_npy(const gmine_table *table, FILE *stream)
{
    size_t first = table->pivot.column ? table->pivot.column : table->column_count - table->array_columns;
    if (first == table->column_count) {
        errno = EINVAL;
        return GMINE_ERROR_ARGUMENT;
    }
    if (!counts_fit(table, first, table->pivot.column ? 1 : table->array_columns)) {
        errno = EOVERFLOW;
        return GMINE_ERROR_OVERFLOW;
    }
    text_output output = {.stream = stream};
    if (table->pivot.column) {
        return write_pivot(table, &output);
    }
    put_header(&output, gmine_table_row_count(table), table->array_columns);
    for (size_t row = 0; row < gmine_table_row_count(table) && !output.error; row++) {
        const table_cell *counts = table->cells + row * table->column_count + first;
        uint64_t decoded[MAX_COLUMNS];
        for (size_t i = 0; table->has_digits && i < table->array_columns; i++) {
            (void)gmine_table_u64(table, row, first + i, &decoded[i]);
        }
        put_bytes(&output, table->has_digits ? decoded : counts, table->array_columns * sizeof *counts);
    }
    return output_flush(&output);
}
