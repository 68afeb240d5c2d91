/* Graphlet orbits: for each vertex or edge, the induced graphlets that hold it in each position. */
#pragma once

#include "engine/jobs/job.h"
#include "prims/count128.h"

typedef struct {
    unsigned size;
    bool edges;
} orbit_request;

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status orbits_check(gmine_context *context, const orbit_request *request);

unsigned orbit_count(const orbit_request *request);

/* The caller's array. A row holds the id of a vertex, or those of an edge's ends, and then the counts. Rows
 * rise by slot; an edge has its lower slot first. */
typedef struct {
    uint64_t *cells;
    const uint64_t *ids; /* What to write for each vertex, or NULL for the user's own numbers. */

    /* Gives what to write for a count of 2^63 or more. Called on the thread that called the library. */
    gmine_status (*widen)(void *user, count128 count, uint64_t *cell);
    void *user;
} orbit_table;

gmine_status orbits_begin(const gmine_graph *graph, const orbit_request *request, work_unit work,
                          running_job *job);
gmine_status orbits_fill(const running_job *job, const orbit_request *request, const orbit_table *table);
