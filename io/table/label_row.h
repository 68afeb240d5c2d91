/* Labels as one CSV row, as the column `labels` holds them; or ids, by their slots. */
#pragma once

#include "engine/graph/graph.h"

/* `count` is at least 1. */
void write_label_row(const name_table *names, const uint32_t *labels, uint32_t count, char *row);

/* Room for the labels of any pattern of a census. Free it with host_free(). */
gmine_status allocate_label_row(const gmine_graph *graph, char **row);

/* The room that one label, or one id, may take in a row. */
uint64_t label_cell_bytes(const name_table *names, uint32_t name_count);
uint64_t vertex_cell_bytes(const gmine_graph *graph);
