/* `frequent` for a collection. */
#pragma once

#include "api/jobs/jobs.h"
#include "engine/jobs/frequent/frequent.h"

static const table_column frequent_columns[] = {{"edges", COLUMN_NUMBER},
                                                {"pattern", COLUMN_TEXT},
                                                {"labels", COLUMN_TEXT},
                                                {"support", COLUMN_COUNT},
                                                {"edge_labels", COLUMN_TEXT}};

/* `stream` is NULL to keep the rows. */
gmine_status tabulate_substructures(const gmine_graph *graph, const frequent_request *request,
                                    bool lists_graphs, const row_stream *stream, gmine_table **result);
