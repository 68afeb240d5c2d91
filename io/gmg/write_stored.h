/* A built graph becomes a .gmg file. The same graph always gives the same bytes. */
#pragma once

#include "engine/graph/graph.h"

/* `lists` has the graph's offsets, neighbours, upper lists and directions in host memory. Flushes the stream.
 * GMINE_ERROR_OUTPUT comes with errno and no message. */
gmine_status write_stored_graph(const gmine_graph *graph, const csr_view *lists, FILE *stream);
