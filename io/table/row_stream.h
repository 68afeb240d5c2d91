/* Results whose rows go on their way as they are found. */
#pragma once

#include "io/table/table_builder.h"

/* Any status but GMINE_OK ends the job, and must come with a message. */
typedef struct {
    gmine_status (*take)(void *state, const gmine_table *rows);
    void *state;
} row_stream;

/* Sends the rows added so far and forgets them, or keeps them if `stream` is NULL. Gives the table's failure.
 */
gmine_status pass_rows_on(table_builder *table, const row_stream *stream);

typedef struct {
    gmine_context *context;
    gmine_rows_callback callback;
    void *user;
} user_stream;

/* `user` must outlive the stream. */
row_stream stream_to_user(user_stream *user);

/* A table of embeddings: in a collection `graph`, then the columns v0, v1 and so on, and last `pattern` if
 * that is asked for. */
table_builder start_listing(const gmine_graph *graph, unsigned width, bool has_patterns);
