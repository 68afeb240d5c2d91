/* The quick path of the chunk parser. */
#pragma once

#include "io/rows/chunk_parser.h"

typedef struct {
    const row_layout *layout;
    row_store *store;
    row_writer *writer;
    id_batch *batch; /* NULL while numbers are their own slots. */
    text_chunk *chunk;
    bool needs_care[256]; /* By a line's first byte. */
} row_parser;

/* Takes rows from the chunk for as long as they are plain. */
void parse_plain_rows(const row_parser *parser);

/* Whether this cell of the weight column is what the layout watches for. */
bool is_watched(const row_layout *layout, span cell);
