/* Counts by pattern, as a result table. */
#pragma once

#include "engine/jobs/collection/census_by_graph.h"
#include "engine/jobs/estimates.h"

typedef struct {
    bool directed, labelled;
    const char *counted;
    sampling_goal goal;
    const estimated_census *estimated; /* NULL for exact counts. */
} pattern_columns;

/* Frees the census's rows, whatever the outcome. */
gmine_status pattern_table(const gmine_graph *graph, census_result *census, pattern_columns kind,
                           gmine_table **result);

gmine_status pattern_table_by_graph(const gmine_graph *graph, const census_request *request,
                                    const graph_censuses *found, const char *counted, gmine_table **result);
