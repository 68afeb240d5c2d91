#include "io/write/table_npy.h"

#include <errno.h>
#include <string.h>

#include "io/write/text_output.h"

static bool counts_fit(const gmine_table *table)
{
    for (size_t row = 0; table->has_digits && row < gmine_table_row_count(table); row++) {
        for (size_t column = table->column_count - table->array_columns; column < table->column_count;
             column++) {
            uint64_t count = 0;
            if (gmine_table_u64(table, row, column, &count) != GMINE_OK) {
                return false;
            }
        }
    }
    return true;
}

/* A signature, the header's length in two bytes, and the header, padded so that the data is aligned. */
static void put_header(text_output *output, const gmine_table *table)
{
    enum { PREAMBLE_BYTES = 10, HEADER_BYTES = 128 - PREAMBLE_BYTES };
    static const unsigned char preamble[PREAMBLE_BYTES] = {0x93, 'N', 'U', 'M',          'P',
                                                           'Y',  1,   0,   HEADER_BYTES, 0};
    char header[HEADER_BYTES];
    int length =
        snprintf(header, sizeof header, "{'descr': '%cu8', 'fortran_order': False, 'shape': (%zu, %zu), }",
                 __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', gmine_table_row_count(table),
                 table->array_columns);
    memset(header + length, ' ', sizeof header - (size_t)length);
    header[HEADER_BYTES - 1] = '\n';
    put_bytes(output, preamble, sizeof preamble);
    put_bytes(output, header, sizeof header);
}

gmine_status table_write_npy(const gmine_table *table, FILE *stream)
{
    if (!table->array_columns) {
        errno = EINVAL;
        return GMINE_ERROR_ARGUMENT;
    }
    if (!counts_fit(table)) {
        errno = EOVERFLOW;
        return GMINE_ERROR_OVERFLOW;
    }
    text_output output = {.stream = stream};
    put_header(&output, table);
    size_t first = table->column_count - table->array_columns;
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
