#include "io/table/row_stream.h"

#include "engine/pattern/query.h"

gmine_status pass_rows_on(table_builder *table, const row_stream *stream)
{
    RETURN_IF_FAILED(table->status);
    if (stream) {
        RETURN_IF_FAILED(stream->take(stream->state, table->table));
        table_drop_rows(table);
    }
    return GMINE_OK;
}

static gmine_status call_user(void *state, const gmine_table *rows)
{
    const user_stream *stream = state;
    return stream->callback(stream->user, rows)
               ? SET_ERROR(stream->context, GMINE_CANCELLED, "the callback stopped the listing")
               : GMINE_OK;
}

row_stream stream_to_user(user_stream *user)
{
    return (row_stream){call_user, user};
}

#define TEN_NAMES(tens)                                                                                      \
    "v" #tens "0", "v" #tens "1", "v" #tens "2", "v" #tens "3", "v" #tens "4", "v" #tens "5", "v" #tens "6", \
        "v" #tens "7", "v" #tens "8", "v" #tens "9"

table_builder start_listing(gmine_context *context, unsigned width, bool has_patterns)
{
    /* A table does not copy its columns' names. */
    static const char *const names[] = {TEN_NAMES(),  TEN_NAMES(1), TEN_NAMES(2), TEN_NAMES(3),
                                        TEN_NAMES(4), TEN_NAMES(5), TEN_NAMES(6)};
    table_column columns[MAX_QUERY_SIZE + 1];
    for (unsigned position = 0; position < width; position++) {
        columns[position] = (table_column){names[position], COLUMN_TEXT};
    }
    columns[width] = (table_column){"pattern", COLUMN_TEXT};
    return table_start(context, columns, width + has_patterns, 0);
}
