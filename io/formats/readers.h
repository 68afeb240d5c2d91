/* One reader a format. Each takes the source at its start, and may leave `edges` half made on failure. */
#pragma once

#include "io/read_graph.h"
#include "io/rows/parse_rows.h"

gmine_status read_edge_list(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_matrix_market(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_labelled_graph(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_dimacs(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_metis(text_source *source, const input_options *options, edge_list *edges);

/* GraphML or GEXF, as the root element says. */
gmine_status read_xml_graph(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_gml(text_source *source, const input_options *options, edge_list *edges);
gmine_status read_pajek(text_source *source, const input_options *options, edge_list *edges);
