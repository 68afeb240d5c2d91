/* The entrance to the readers: a file, or arrays in memory, becomes an edge list. */
#pragma once

#include "edge_list.h"

/* Zeroed means the defaults. */
typedef struct {
    const char *vertex_labels; /* A file of `id label` rows. */
} input_options;

/* The path "-" is standard input. On failure `edges` is left empty. */
gmine_status read_graph(gmine_context *context, const char *path, const input_options *options,
                        edge_list *edges);

/* `ends` holds the two ids of each row in turn. With a vertex_count the vertices are 0 to
 * vertex_count - 1; with 0 they are the ids that appear. */
gmine_status read_edge_array(gmine_context *context, const uint64_t *ends, uint64_t row_count,
                             uint64_t vertex_count, const input_options *options, edge_list *edges);

gmine_status read_csr_arrays(gmine_context *context, const uint64_t *offsets, const uint32_t *neighbours,
                             uint64_t vertex_count, const input_options *options, edge_list *edges);
