/* A sink by graph: it sums the counts of a collection's vertices. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/sink.h"

typedef struct {
    uint32_t *graphs; /* By vertex. */
    unsigned columns;
    count128 *sums; /* By graph, and then by column. May be COUNT_OVERFLOW. */
} graph_sums;

/* Free the sums even after a failure. */
gmine_status graph_sums_create(const gmine_graph *graph, unsigned columns, graph_sums *sums);
void graph_sums_free(graph_sums *sums);

/* Takes finished rows. */
result_sink graph_sums_sink(graph_sums *sums);
