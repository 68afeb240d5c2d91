/* Makes a collection from files that declare their graphs, vertices and edges, on one thread. */
#pragma once

#include "io/ids/label_codes.h"
#include "io/read_graph.h"
#include "io/rows/row_store.h"

typedef struct {
    const input_options *options;
    edge_list *edges;
    row_store store;
    id_dictionary labels;
    uint64_t graph_capacity, id_capacity, label_capacity;
} collection_builder;

/* Free the builder after a failure too. The edge list stays the caller's. */
gmine_status builder_create(gmine_context *context, const input_options *options, edge_list *edges,
                            collection_builder *builder);
void builder_free(collection_builder *builder);

/* The next vertices are this graph's. Graphs are numbered from 0 unless the reader names them. */
gmine_status builder_add_graph(collection_builder *builder);

/* Here and below, the source's last line is the one to blame. `label` is NULL if the vertices have none. */
gmine_status builder_add_vertex(collection_builder *builder, const text_source *source, uint64_t id,
                                const field *label);

/* Between two slots. Either all edges have a label, or none has. */
gmine_status builder_add_edge(collection_builder *builder, const text_source *source, packed_edge ends,
                              const field *label);

gmine_status builder_finish(collection_builder *builder);

/* The collection's own edge labels are the column `label`, and are read unless that is turned off. */
gmine_status check_collection_options(gmine_context *context, const char *name, const input_options *options);

static inline bool wants_own_edge_labels(const input_options *options)
{
    return !options->edge_labels || reads_edge_labels(options);
}
