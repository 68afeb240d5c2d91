/* What counting and listing share.
 *
 * Closed forms and equations serve small patterns, at their best where there are few
 * labels or none. The search serves every query. */
#pragma once

#include "engine/jobs/match/match.h"
#include "engine/match/search/run_search.h"

typedef struct {
    label_index *by_label;
    const match_request *request;
    match_result *result;
    stabiliser_chain chain;
    running_job job;
    bool took_closed_form; /* Where equations had the choice. */
} running_match;

gmine_status match_begin(label_index *by_label, const match_request *request, work_unit work,
                         match_result *result, running_match *match);

static inline match_kind kind_of_query(const query_graph *query)
{
    return (match_kind){
        .induced = query->induced, .directed = query->directed, .labelled = query_has_labels(query)};
}

bool is_plain_clique(const query_graph *query);
bool has_closed_form(const match_request *request);

/* Whether the census with direction or labels holds its count. That serves wildcards and forbidden edges too.
 */
bool has_typed_form(const match_request *request);
time_estimate typed_form_time(const graph_facts *facts, const query_graph *query);

/* Gives COUNT_OVERFLOW if the graph's counts are too large for it. */
gmine_status count_by_typed_form(const running_match *match, count128 *mappings);

/* How long the search may try before a method that should take `seconds`; 0 if it is not worth starting. */
gmine_status time_for_search(const running_match *match, double seconds, bool is_rough, double *allowed);

/* A trial under a deadline succeeds on all ranks or on none. */
gmine_status end_trial(const running_match *match, gmine_status status, bool *has_finished);

/* Free the result after a failure too. */
gmine_status prepare_search(running_match *match, const stabiliser_chain *chain, work_unit work,
                            prepared_query **prepared);

static inline bool ran_out_of_time(const running_match *match, gmine_status status)
{
    return status == GMINE_CANCELLED && !context_cancelled(match->job.work.context);
}
