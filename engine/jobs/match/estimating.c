/* Estimates a query's matches. */
#include "engine/jobs/estimates.h"
#include "engine/jobs/match/running_match.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"
#include "engine/sample/paths/sampled_query.h"

static gmine_status estimate_as_clique(running_match *match, sampling_goal goal, estimate *subgraphs,
                                       sampling_summary *summary)
{
    unsigned size = match->request->query->size;
    estimate *rows = NULL;
    unsigned row_count = 0;
    gmine_status status = estimate_cliques(&match->job, size, size, goal, &rows, &row_count, summary);
    *subgraphs = status == GMINE_OK ? *rows : (estimate){0};
    host_free(rows);
    return status;
}

static gmine_status estimate_mappings(running_match *match, sampling_goal goal, estimate *mappings,
                                      sampling_summary *summary)
{
    work_unit work = match->job.work;
    prepared_query *prepared = NULL;
    gmine_status status = GMINE_OK;
    TRY(prepare_search(match, NULL, work_undivided(work_step(work, 0, 0, 1)), &prepared));
    TRY(place_for_sampling(&match->job, goal, samples_per_hit_on_paths));
    TRY(sample_query(match->job.graph, prepared, goal, work, mappings, summary));
    match->result->plan_count = 0;
done:
    prepared_query_free(prepared);
    return status;
}

gmine_status match_estimate(label_index *by_label, const match_request *request, sampling_goal goal,
                            work_unit work, match_result *result, estimate *count, sampling_summary *summary)
{
    running_match match;
    sampling_summary own = {0};
    bool finds_mappings = !is_plain_clique(request->query);
    RETURN_IF_FAILED(match_begin(by_label, request, work, result, &match));
    RETURN_IF_FAILED(require_same_on_ranks(work, query_hash(request->query), GMINE_ERROR_INPUT, "pattern"));
    RETURN_IF_FAILED((finds_mappings ? estimate_mappings : estimate_as_clique)(&match, goal, count, &own));
    for (unsigned i = 0; finds_mappings != request->mappings && i < match.chain.length; i++) {
        long double orbit = count_ones(match.chain.orbits[i]);
        *count = estimate_times(*count, finds_mappings ? 1 / orbit : orbit);
    }
    result->run = sampling_report(&match.job, own);
    summary->samples += own.samples;
    summary->gave_up |= own.gave_up;
    return GMINE_OK;
}
