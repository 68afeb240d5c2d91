/* --graph-column. While rows are read, a row's graph travels with its edge label, as one text. */
#pragma once

#include "io/read_graph.h"
#include "io/rows/row_store.h"

/* For a store that is finished. Gives each graph slots of its own for the ids that it uses, or for all that
 * --vertices lists, and leaves only their own labels to the edges. Graphs come in the order of their names.
 */
gmine_status separate_graphs(row_store *store, const input_options *options);
