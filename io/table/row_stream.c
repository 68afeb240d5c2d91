#include "io/table/row_stream.h"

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

table_builder start_listing(const gmine_graph *graph, unsigned width, bool has_patterns)
{
    const table_column columns[] = {graph_column, {"v", COLUMN_TEXT}, {"pattern", COLUMN_TEXT}};
    size_t has_graphs = is_collection(graph);
    return table_start_numbered(graph->context, columns + !has_graphs, has_graphs + 1 + has_patterns,
                                (column_numbering){has_graphs, 0, width});
}
