/* Cliques of any size, counted exactly at any magnitude. */
#pragma once

#include "engine/clique/big_counts.h"
#include "engine/jobs/job.h"

typedef enum { CLIQUES_BY_BEST, CLIQUES_BY_LISTING, CLIQUES_BY_PIVOTING, CLIQUES_BY_EXPANSION } clique_method;

/* The method that the `strategy` setting asks for, or an error if it does not apply to these sizes. */
gmine_status cliques_check(gmine_context *context, unsigned min_size, unsigned max_size,
                           clique_method *method);

/* Counts the sizes from min_size to max_size, and may move the job to a GPU. `method` comes back as the one
 * that ran. Call big_counts_free() even after a failure. */
gmine_status count_cliques(running_job *job, unsigned min_size, unsigned max_size, clique_method *method,
                           big_counts *counts);
