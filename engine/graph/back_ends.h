/* The CPU back end, as the jobs see it. */
#pragma once

#include "engine/graph/graph.h"

extern const struct backend cpu_backend;

/* Fills in graph->host and the counts in graph->facts. Frees the rows as soon as it can. */
gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges);
