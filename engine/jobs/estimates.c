#include "engine/jobs/estimates.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "engine/jobs/cliques/cliques.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"
#include "engine/sample/census/sampled_census.h"
#include "engine/sample/paths/sampled_cliques.h"

gmine_status place_for_sampling(running_job *job, sampling_goal goal, double samples_per_hit)
{
    double samples = samples_per_hit * hits_needed(goal.error, deviations_for(goal.confidence));
    return job_reconsider(job,
                          time_sum(time_for(samples, time_per_sample),
                                   time_for((double)job->graph->facts.edge_count, time_per_weighed_arc)));
}

run_report sampling_report(const running_job *job, sampling_summary summary)
{
    if (summary.gave_up) {
        context_tell(job->graph->context, GMINE_WARNING,
                     "%" PRIu64
                     " samples found too little to meet --error; low and high still bound the counts",
                     summary.samples);
    }
    run_report report = job_report(job, STRATEGY_AUTO);
    report.strategy = "sample";
    return report;
}

gmine_status estimated_census_check(gmine_context *context, const census_request *request)
{
    if (request->min_size < 2 || request->min_size > request->max_size ||
        request->max_size > MAX_SAMPLED_CENSUS_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "with --error, pattern sizes run from 2 to %d, the smaller first",
                         MAX_SAMPLED_CENSUS_SIZE);
    }
    return GMINE_OK;
}

static gmine_status add_size(const gmine_graph *graph, const census_request *request, unsigned size,
                             sampling_goal goal, work_unit work, estimated_census *result)
{
    census_result *census = &result->census;
    sampled_patterns found = {0};
    gmine_status status = GMINE_OK;
    TRY(census_is_complete(request, size)
            ? catalogue_add(graph->context, size, request->directed, &found.hits)
            : GMINE_OK);
    TRY(sample_census(graph, (census_kind){size, request->directed, request->labelled}, goal, work, &found,
                      &result->summary));
    size_t added = found.hits.row_count;
    result->most_unseen =
        fmaxl(result->most_unseen, census_is_complete(request, size) ? 0 : found.most_unseen);
    if (added) {
        TRY(HOST_RESIZE(graph->context, census->rows, census->row_count + added));
        TRY(HOST_RESIZE(graph->context, result->estimates, census->row_count + added));
        memcpy(census->rows + census->row_count, found.hits.rows, added * sizeof *census->rows);
        memcpy(result->estimates + census->row_count, found.estimates, added * sizeof *found.estimates);
        census->row_count += added;
    }
done:
    tally_free(&found.hits);
    host_free(found.estimates);
    return status;
}

gmine_status estimate_census(const gmine_graph *graph, const census_request *request, sampling_goal goal,
                             work_unit work, estimated_census *result)
{
    running_job job;
    *result = (estimated_census){0};
    RETURN_IF_FAILED(estimated_census_check(graph->context, request));
    RETURN_IF_FAILED(request->labelled ? require_labels(graph) : GMINE_OK);
    RETURN_IF_FAILED(job_begin(graph, work, no_time, &job));
    RETURN_IF_FAILED(place_for_sampling(&job, goal, samples_per_hit_in_a_census[request->max_size]));
    for (unsigned size = request->min_size; size <= request->max_size; size++) {
        double before = size > request->min_size ? samples_per_hit_in_a_census[size - 1] : 0;
        RETURN_IF_FAILED(add_size(graph, request, size, goal,
                                  work_step(work, before, samples_per_hit_in_a_census[size],
                                            samples_per_hit_in_a_census[request->max_size]),
                                  result));
    }
    result->census.run = sampling_report(&job, result->summary);
    return GMINE_OK;
}

/* Whether there seem to be few cliques of this size and all smaller ones. */
static gmine_status has_few_cliques(const running_job *job, unsigned max_size, sampling_goal goal,
                                    bool *has_few)
{
    estimate *rows = NULL;
    sampling_summary unused = {0};
    long double total = 0;
    goal.most_paths = 1;
    RETURN_IF_FAILED(HOST_ALLOCATE(job->graph->context, rows, max_size));
    gmine_status status =
        sample_cliques(job->graph, 1, max_size, goal, work_step(job->work, 0, 0, 1), rows, &unused);
    for (unsigned row = 0; row < max_size; row++) {
        total += rows[row].count;
    }
    host_free(rows);
    *has_few = total < cliques_quickly_listed;
    return status;
}

static gmine_status count_cliques_instead(running_job *job, unsigned min_size, unsigned max_size,
                                          estimate *rows)
{
    clique_method method = CLIQUES_BY_BEST;
    big_counts counts = {0};
    gmine_status status = count_cliques(job, min_size, max_size, &method, &counts);
    for (unsigned size = min_size; status == GMINE_OK && size <= max_size; size++) {
        long double count = 0;
        for (size_t limb = size < counts.size_limit ? counts.limbs_each : 0; limb--;) {
            count = ldexpl(count, 64) + (long double)counts.limbs[size * counts.limbs_each + limb];
        }
        /* Beyond a word it has been rounded. */
        long double slack = count < 0x1p63L ? 0 : ldexpl(count, -56);
        rows[size - min_size] = (estimate){count, count - slack, count + slack};
    }
    big_counts_free(&counts);
    return status;
}

/* Paths seldom reach the largest cliques of a graph that has few, and those are soon counted. No clock
 * decides that, since the table must not depend on the machine. */
gmine_status estimate_cliques(running_job *job, unsigned min_size, unsigned max_size, sampling_goal goal,
                              estimate **rows, unsigned *row_count, sampling_summary *summary)
{
    const gmine_graph *graph = job->graph;
    max_size = min_u32(max_size, largest_possible_clique(&graph->facts));
    *row_count = max_size < min_size ? 0 : max_size - min_size + 1;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *rows, max_u32(1, *row_count)));
    RETURN_IF_FAILED(place_for_sampling(job, goal, samples_per_hit_on_paths));
    sampling_goal trial = goal;
    trial.most_paths = paths_in_a_trial;
    RETURN_IF_FAILED(*row_count ? sample_cliques(graph, min_size, max_size, trial,
                                                 work_step(job->work, 0, 0, 1), *rows, summary)
                                : GMINE_OK);
    if (!summary->gave_up) {
        return GMINE_OK;
    }
    bool has_few = false;
    summary->gave_up = false;
    RETURN_IF_FAILED(has_few_cliques(job, max_size, goal, &has_few));
    return has_few ? count_cliques_instead(job, min_size, max_size, *rows)
                   : sample_cliques(graph, min_size, max_size, goal, job->work, *rows, summary);
}
