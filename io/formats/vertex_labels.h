/* --vertex-labels: a file of `id label` rows, for a graph from any source. */
#pragma once

#include "io/read_graph.h"

/* Replaces any labels that the graph has. Every vertex needs one label; rows for other ids are ignored. */
gmine_status read_vertex_labels(gmine_context *context, const input_options *options, edge_list *edges);
