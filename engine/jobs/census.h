/* The census: how often each connected pattern occurs. */
#pragma once

#include "engine/jobs/job.h"
#include "engine/pattern/tally.h"

enum { MAX_CENSUS_SIZE = 7, MAX_DIRECTED_CATALOGUE = 4 };

typedef struct {
    unsigned min_size, max_size;
    bool non_induced;
    bool directed, labelled;
} census_request;

static inline bool census_is_plain(const census_request *request)
{
    return !request->directed && !request->labelled;
}

/* Whether every pattern of the size has a row, zeros included. */
static inline bool census_is_complete(const census_request *request, unsigned size)
{
    return !request->labelled && (!request->directed || size <= MAX_DIRECTED_CATALOGUE);
}

typedef pattern_count census_row;

typedef struct {
    census_row *rows; /* From host_allocate(). */
    size_t row_count;
    run_report run;
} census_result;

/* Checks what can be checked without a graph, so that a wrong request fails before a long load. */
gmine_status census_check(gmine_context *context, const census_request *request);

/* The report names the strategy of the largest size. */
gmine_status census_run(const gmine_graph *graph, const census_request *request, work_unit work,
                        census_result *result);

/* Sorts the counts and moves their rows to the end of the result, unless one has overflowed. The tally must
 * still be freed. */
gmine_status census_finish(const running_job *job, mining_strategy strategy, pattern_tally *counts,
                           census_result *result);
