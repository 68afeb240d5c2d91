/* The census: how often each connected pattern occurs. */
#pragma once

#include "placement.h"
#include "tally.h"

typedef struct {
    unsigned min_size, max_size;
    bool non_induced;
} census_request;

typedef pattern_count census_row;

typedef struct {
    census_row *rows; /* From host_allocate(). */
    size_t row_count;
    run_report run;
} census_result;

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status census_check(gmine_context *context, const census_request *request);

gmine_status census_run(gmine_graph *graph, const census_request *request, census_result *result);
