/* What the formats that declare their vertices have in common. */
#pragma once

#include "io/formats/readers.h"

/* Reads whole numbers from the given column on. Returns how many there were before the line ended; more
 * than `most`, if there were too many or one was something else. */
size_t parse_counts(span line, size_t column, uint64_t *counts, size_t most);

/* Refuses a count above the limit, or one that the host budget could not hold. `where` starts the message. */
gmine_status check_vertex_count(gmine_context *context, const char *where, uint64_t count);

/* Checks the count that the line just read declares, and makes the vertices 1 to that count. */
gmine_status declare_vertices(const text_source *source, uint64_t count, edge_list *edges);

/* Blank-separated rows of two declared ids, after a tag if there are tags, and before any value. --keep knows
 * the ids as `source` and `target`, and the value by one of `value_names`, which ends in NULL. */
gmine_status declared_layout(const text_source *source, const input_options *options, const char *tags,
                             const char *const *value_names, const edge_list *edges, row_layout *layout);

typedef struct {
    bool bipartite;
    bool skew; /* The reverse of each row has the opposite weight. */
} declared_shape;

/* Reads the rest of the source, and gives the number of rows before any were dropped. */
gmine_status read_declared_rows(text_source *source, const input_options *options, const row_layout *layout,
                                declared_shape shape, edge_list *edges, uint64_t *rows);

/* Says that the file holds another number of `things` than the line declares. */
gmine_status wrong_count(const text_source *source, uint64_t line, const char *things, uint64_t declared,
                         uint64_t found);

/* For the two numbers of a `t` line, unless `counts_line` is 0. */
gmine_status check_declared_counts(const text_source *source, uint64_t counts_line, const uint64_t counts[2],
                                   uint64_t vertices, uint64_t rows);
