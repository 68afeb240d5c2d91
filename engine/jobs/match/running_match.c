#include "engine/jobs/match/running_match.h"

#include <math.h>

#include "engine/graphlet/formulas.h"
#include "engine/runtime/cluster/communicator.h"

static bool is_plain(const query_graph *query)
{
    return !query->directed && !query_has_labels(query) && query_is_unconstrained(query);
}

bool is_plain_clique(const query_graph *query)
{
    return is_plain(query) && 2 * query->edge_count == query->size * (query->size - 1);
}

bool has_closed_form(const match_request *request)
{
    const query_graph *query = request->query;
    if (request->lists || !is_plain(query)) {
        return false;
    }
    if (is_plain_clique(query) && request->pinned < 2) {
        return true;
    }
    if (request->pinned || query->size > MAX_PATTERN_SIZE) {
        return query->size <= MAX_FORMULA_SIZE;
    }
    pattern_id pattern = pattern_of_query(query);
    return formula_applies(&pattern, query->induced);
}

gmine_status match_check(gmine_context *context, const match_request *request)
{
    mining_strategy strategy = context->settings.strategy;
    if (strategy == STRATEGY_EXPAND) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy expand does not apply to match; use plan");
    }
    if (strategy == STRATEGY_FORMULA && !has_closed_form(request) && !has_typed_form(request)) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "strategy formula only counts patterns of up to %d vertices without anchors or edge labels, "
            "plain cliques, and the non-induced K2,t, and fewer of those with --per; use plan",
            MAX_FORMULA_SIZE);
    }
    if (request->limit && !request->lists) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "limit applies only with --list");
    }
    return GMINE_OK;
}

gmine_status match_begin(label_index *by_label, const match_request *request, work_unit work,
                         match_result *result, running_match *match)
{
    *match = (running_match){.by_label = by_label, .request = request, .result = result};
    *result = (match_result){.automorphisms = big_of(1)};
    RETURN_IF_FAILED(match_check(work.context, request));
    RETURN_IF_FAILED(job_begin(by_label->graph, work, no_time, &match->job));
    query_stabiliser_chain(request->query, &match->chain);
    for (unsigned i = 0; i < match->chain.length; i++) {
        big_multiply(&result->automorphisms, count_ones(match->chain.orbits[i]));
    }
    return GMINE_OK;
}

gmine_status prepare_search(running_match *match, const stabiliser_chain *chain, work_unit work,
                            prepared_query **prepared)
{
    const match_request *request = match->request;
    *prepared = NULL;
    RETURN_IF_FAILED(label_index_prepare(match->by_label));
    RETURN_IF_FAILED(prepare_query(match->by_label, request->query, chain,
                                   request->lists ? GOAL_LIST : GOAL_COUNT, work, prepared));
    const host_candidates *built = &(*prepared)->built;
    (void)snprintf(match->result->plan, sizeof match->result->plan,
                   "search among %u candidates in %u classes of twins", built->graph.vertex_count,
                   built->twin_classes);
    match->result->plan_count = 1;
    return GMINE_OK;
}

/* On a small graph, what a plan should take is too rough a guess to go by. */
gmine_status time_for_search(const running_match *match, double seconds, bool is_rough, double *allowed)
{
    const gmine_graph *graph = match->job.graph;
    double filtering =
        seconds_to_start_a_search + (double)graph->facts.edge_count * seconds_per_filtered_edge;
    if (query_has_labels(match->request->query)) {
        seconds = fmax(search_share_with_labels * seconds,
                       is_rough && filtering < short_filtering_seconds ? race_on_a_small_graph : 0);
    } else {
        seconds = fmin(search_share_without_labels * seconds, longest_race_without_labels);
    }
    bool is_free = graph->context->settings.strategy == STRATEGY_AUTO && !graph->context->forced_hubs;
    *allowed = is_free && seconds > filtering ? seconds : 0;
    return broadcast(match->job.work, allowed, sizeof *allowed);
}

gmine_status end_trial(const running_match *match, gmine_status status, bool *has_finished)
{
    uint64_t finished = status == GMINE_OK;
    RETURN_IF_FAILED(ran_out_of_time(match, status) ? GMINE_OK : status);
    RETURN_IF_FAILED(allreduce_min(match->job.work, &finished));
    *has_finished = finished;
    return GMINE_OK;
}
