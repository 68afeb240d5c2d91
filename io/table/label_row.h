/* A pattern's labels as one CSV row. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/pattern_id.h"

/* Enough for any pattern of the graph. */
uint64_t label_row_bytes(const gmine_graph *graph);

void write_label_row(const name_table *names, const pattern_id *pattern, char *row);
