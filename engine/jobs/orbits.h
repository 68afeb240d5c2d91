/* Graphlet orbits: for each vertex or edge, the induced graphlets that hold it in each position. */
#pragma once

#include "engine/jobs/collection/graph_sums.h"
#include "engine/jobs/rows/row_order.h"

typedef struct {
    unsigned size;
    bool edges, directed;
} orbit_request;

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status orbits_check(gmine_context *context, const orbit_request *request);

unsigned orbit_count(const orbit_request *request);

static inline row_kind orbit_rows_of(const orbit_request *request)
{
    return request->edges ? ROWS_OF_EDGES : ROWS_OF_VERTICES;
}

gmine_status orbits_begin(const gmine_graph *graph, const orbit_request *request, work_unit work,
                          running_job *job);
gmine_status orbits_fill(const running_job *job, const orbit_request *request, const row_table *table);

/* For the vertices of a collection. Free the sums even after a failure. */
gmine_status orbits_by_graph(const running_job *job, const orbit_request *request, graph_sums *sums);
