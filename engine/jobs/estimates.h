/* Counts that are estimated, because the user has allowed an error. */
#pragma once

#include "engine/jobs/census.h"
#include "engine/sample/estimate.h"

enum { MAX_SAMPLED_CENSUS_SIZE = MAX_PATTERN_SIZE };

/* Settles the device. */
gmine_status place_for_sampling(running_job *job, sampling_goal goal, double samples_per_hit);

/* Also warns if the error was not met. */
run_report sampling_report(const running_job *job, sampling_summary summary);

typedef struct {
    census_result census;    /* Its rows are those that census_run() could give. Their counts are hits. */
    estimate *estimates;     /* Beside them, from host_allocate(). */
    long double most_unseen; /* Bounds each pattern that has no row; 0 if all have one. */
    sampling_summary summary;
} estimated_census;

gmine_status estimated_census_check(gmine_context *context, const census_request *request);

/* Free both arrays even after a failure. */
gmine_status estimate_census(const gmine_graph *graph, const census_request *request, sampling_goal goal,
                             work_unit work, estimated_census *result);

/* `rows` is from host_allocate(), and starts at the smallest size. It ends where no larger clique is
 * possible.
 */
gmine_status estimate_cliques(running_job *job, unsigned min_size, unsigned max_size, sampling_goal goal,
                              estimate **rows, unsigned *row_count, sampling_summary *summary);
