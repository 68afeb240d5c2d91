/* --min-weight: keeps the pairs whose weights sum to enough. */
#pragma once

#include "io/read_graph.h"
#include "io/rows/row_store.h"

/* For a store whose blocks are closed. Does nothing without the option. */
gmine_status drop_light_pairs(const row_store *store, const input_options *options);
