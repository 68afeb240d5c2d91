/* --vertices and --vertex-labels: tables with a row for each vertex, for a graph from any source. */
#pragma once

#include "io/read_graph.h"

/* Applies both, where they are given, to a graph whose edges have been read. */
gmine_status read_vertex_files(gmine_context *context, const input_options *options, edge_list *edges);

/* For a graph that gets no labels: an error if --default-label is given. */
gmine_status refuse_idle_default_label(gmine_context *context, const input_options *options);

/* The table's rows become the vertices, in their order. Every vertex of the graph needs one. */
gmine_status read_vertex_list(gmine_context *context, const input_options *options, edge_list *edges);

/* Replaces any labels that the graph has. Rows for other ids are ignored. */
gmine_status read_vertex_labels(gmine_context *context, const input_options *options, edge_list *edges);
