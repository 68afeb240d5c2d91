#include "engine/jobs/match/running_match.h"

#include "engine/graphlet/formulas.h"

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
    if (request->lists || !is_plain(query) || query->size > MAX_PATTERN_SIZE) {
        return !request->lists && is_plain_clique(query);
    }
    pattern_id pattern = pattern_of_query(query);
    return is_plain_clique(query) || formula_applies(&pattern, query->induced);
}

gmine_status match_check(gmine_context *context, const match_request *request)
{
    mining_strategy strategy = context->settings.strategy;
    if (strategy == STRATEGY_EXPAND) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy expand does not apply to match; use plan");
    }
    if (strategy == STRATEGY_FORMULA && !has_closed_form(request)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy formula only counts unlabelled, undirected patterns of up to %d vertices, "
                         "cliques, and non-induced bicliques K2,t; use plan",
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
