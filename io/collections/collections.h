/* The readers of collections. Each may leave `edges` half made on failure. */
#pragma once

#include "io/read_graph.h"
#include "io/text/text_source.h"

/* A t/v/e file of several graphs, from its start. */
gmine_status read_labelled_collection(text_source *source, const input_options *options, edge_list *edges);

bool looks_like_graph6(span text);
gmine_status read_graph6(text_source *source, const input_options *options, edge_list *edges);

gmine_status read_tudataset(gmine_context *context, const char *folder, const input_options *options,
                            edge_list *edges);
