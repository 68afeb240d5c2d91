/* A .gmg file becomes a built graph, whose arrays stay where they lie in the file. */
#pragma once

#include "engine/graph/graph.h"
#include "io/read_graph.h"
#include "io/text/text_source.h"

/* `source` has just been opened. The caller frees the graph after a failure too. */
gmine_status read_stored_graph(text_source *source, const input_options *options, gmine_graph **stored);
