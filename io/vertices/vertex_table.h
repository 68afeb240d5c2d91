/* A table whose rows name vertices of a graph. */
#pragma once

#include "io/ids/label_codes.h"
#include "io/read_graph.h"
#include "io/text/unicode.h"

static const uint32_t not_a_vertex = UINT32_MAX;
static const uint32_t not_in_table = UINT32_MAX - 1;

typedef struct {
    text_source source;
    const char *comment;
    char separator;
    size_t id_column, label_column;

    const edge_list *edges;
    uint32_t *marks;           /* By slot: one of the two above at first, and then the reader's own. */
    uint32_t side_starts[3];   /* A graph that is not bipartite has an empty first side. */
    id_dictionary side_ids[2]; /* For text ids. */
    id_dictionary labels;      /* Drafts. */
} vertex_table;

typedef struct {
    const char *path;
    const char *label_column; /* NULL for the one after the ids. */
    bool lists_vertices;      /* Any row may then be a new vertex, so a header must be known for one. */
} vertex_file;

/* Finds the columns, and passes over a header. Close the table after a failure too. */
gmine_status vertex_table_open(gmine_context *context, vertex_file file, const input_options *options,
                               const edge_list *edges, vertex_table *table);
void vertex_table_close(vertex_table *table);

typedef struct {
    span text; /* Its start is NULL after the last row. */
    field id, label;
} vertex_row;

gmine_status next_vertex_row(vertex_table *table, vertex_row *row);

/* Sets *slot to not_a_vertex if that side has no such vertex. */
gmine_status find_vertex(vertex_table *table, const field *id, unsigned side, uint32_t *slot);

/* Counts the vertices that are still not_in_table, and names the first. */
uint32_t count_left_out(const vertex_table *table, excerpt *first);
