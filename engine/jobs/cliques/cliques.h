/* Cliques of any size, counted exactly at any magnitude. */
#pragma once

#include "engine/clique/big_counts.h"
#include "engine/jobs/rows/row_counts.h"

typedef enum { CLIQUES_BY_BEST, CLIQUES_BY_LISTING, CLIQUES_BY_PIVOTING, CLIQUES_BY_EXPANSION } clique_method;

/* The method that the `strategy` setting asks for, or an error if it does not apply to these sizes. */
gmine_status cliques_check(gmine_context *context, unsigned min_size, unsigned max_size,
                           clique_method *method);

/* Counts the sizes from min_size to max_size, and may move the job to a GPU. `method` comes back as the one
 * that ran. Call big_counts_free() even after a failure. */
gmine_status count_cliques(running_job *job, unsigned min_size, unsigned max_size, clique_method *method,
                           big_counts *counts);

/* The same for those that lie in no larger clique, by pivoting. */
gmine_status count_maximal_cliques(running_job *job, unsigned min_size, unsigned max_size,
                                   big_counts *counts);

typedef struct {
    unsigned min_size, max_size;
    bool maximal;
} clique_request;

/* A column for each size from the smallest on. Those above the largest clique may be left out, but for the
 * first. Call row_counts_free() even after a failure. */
gmine_status count_cliques_by_vertex(running_job *job, clique_request request, clique_method *method,
                                     row_counts *counts);

/* take() gets one clique's slots, rising, and flush() is called whenever no more are at hand. Any status but
 * GMINE_OK ends the listing. */
typedef struct {
    gmine_status (*take)(void *state, const uint32_t *slots, uint32_t size);
    gmine_status (*flush)(void *state);
    void *state;
    uint64_t limit; /* 0 for none. */
} clique_consumer;

gmine_status list_cliques(running_job *job, clique_request request, const clique_consumer *consumer);
