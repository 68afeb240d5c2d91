/* Chooses the method that counts a query's matches. Each leaves the number of subgraphs in the result. */
#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques/cliques.h"
#include "engine/jobs/match/running_match.h"
#include "engine/jobs/remainders.h"
#include "engine/match/plan_census.h"
#include "engine/match/plan_counts.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/cluster/communicator.h"
#include "prims/timer.h"

static const char way_out[] = "--error 5% estimates it instead";

static gmine_status count_as_clique(running_match *match)
{
    unsigned size = match->request->query->size;
    clique_method method = CLIQUES_BY_BEST;
    big_counts counts = {0};
    gmine_status status = GMINE_OK;
    TRY(job_reconsider(&match->job, formula_time(&match->job.graph->facts, min_u32(size, 3))));
    TRY(count_cliques(&match->job, size, size, &method, &counts));
    for (size_t limb = 0; size < counts.size_limit && limb < min_u64(counts.limbs_each, BIG_LIMBS); limb++) {
        match->result->count.limbs[limb] = counts.limbs[size * counts.limbs_each + limb];
    }
done:
    big_counts_free(&counts);
    return status;
}

/* This rank's. A count that passes 128 bits is put together from its remainders. */
static gmine_status count_exactly(const gmine_graph *graph, const prepared_query *prepared, work_unit work,
                                  big_number *count)
{
    count128 found = 0;
    RETURN_IF_FAILED(search_count(graph, prepared, search_budget_of(graph), 0, work, &found));
    *count = big_of(found);
    big_number product = {0};
    big_number known = {0};
    remainder_basis basis = basis_start(product.limbs, BIG_LIMBS);
    for (unsigned bits = 0; count_overflowed(found) && bits < prepared->count_bits;
         bits += BITS_PER_MODULUS) {
        count128 remainder = 0;
        RETURN_IF_FAILED(
            search_count(graph, prepared, search_budget_of(graph), basis.modulus, work, &remainder));
        basis_add_remainder(&basis, known.limbs, (uint64_t)remainder);
        basis_next_modulus(&basis);
        *count = known;
    }
    return GMINE_OK;
}

static gmine_status count_by_search(running_match *match, double deadline, bool *has_count)
{
    const stabiliser_chain *chain = &match->chain;
    big_number *count = &match->result->count;
    work_unit work = match->job.work;
    prepared_query *prepared = NULL;
    work.deadline = deadline;
    gmine_status status = prepare_search(match, chain, work, &prepared);
    status = status ? status : count_exactly(match->job.graph, prepared, work, count);
    unsigned broken = prepared ? prepared->broken : 0;
    prepared_query_free(prepared);
    RETURN_IF_FAILED(end_trial(match, status, has_count));
    RETURN_IF_FAILED(*has_count ? allreduce_limbs(match->job.work, count->limbs, BIG_LIMBS) : GMINE_OK);
    for (unsigned i = broken; i < chain->length; i++) {
        (void)big_divide(count, count_ones(chain->orbits[i]));
    }
    return GMINE_OK;
}

static gmine_status try_search(running_match *match, time_estimate other, bool is_rough, bool *has_count)
{
    double seconds = 0;
    RETURN_IF_FAILED(time_for_search(match, job_seconds(&match->job, other), is_rough, &seconds));
    return seconds > 0 ? count_by_search(match, seconds_now() + seconds, has_count) : GMINE_OK;
}

static gmine_status run_plans_for(running_match *match, const pattern_id *pattern, bool by_census,
                                  count128 *count)
{
    work_unit work = match->job.work;
    const gmine_graph *graph = match->job.graph;
    match_result *result = match->result;
    pattern_tally counts = {0};
    gmine_status status = GMINE_OK;
    if (by_census) {
        TRY(plan_census(graph, pattern->size, match_budget(graph), work, &counts));
        TRY(census_to_induced(graph->context, false, &counts));
        (void)snprintf(result->plan, sizeof result->plan, "from the census of %u vertices", pattern->size);
        result->plan_count = counts.row_count;
    } else {
        plan_summary summary;
        TRY(tally_add(graph->context, &counts, pattern, 0));
        TRY(count_by_plans(graph, kind_of_query(match->request->query), match_budget(graph), work, &counts,
                           &summary));
        plan_text(&summary.first_plan, result->plan);
        result->plan_count = summary.plan_count;
    }
    *count = tally_find(&counts, pattern)->count;
done:
    tally_free(&counts);
    return status;
}

/* An induced plan visits every copy. Where that costs more, the count is taken from the whole census. But
 * first the search has its turn. */
static gmine_status count_by_plan(running_match *match, const pattern_id *pattern, bool *has_count)
{
    const gmine_graph *graph = match->job.graph;
    match_kind kind = kind_of_query(match->request->query);
    time_estimate alone = plan_time(&graph->facts, pattern, kind);
    bool has_census =
        kind.induced && !kind.directed && !kind.labelled && pattern->size <= MAX_PLAN_CENSUS_SIZE;
    time_estimate census = has_census ? plan_census_time(graph, pattern->size) : alone;
    bool by_census = census.on_one_core < alone.on_one_core;
    time_estimate least = by_census ? census : alone;
    RETURN_IF_FAILED(broadcast(match->job.work, &by_census, sizeof by_census));
    RETURN_IF_FAILED(kind.labelled ? GMINE_OK : job_reconsider(&match->job, least));
    RETURN_IF_FAILED(try_search(match, least, true, has_count));
    if (!*has_count) {
        count128 count = 0;
        RETURN_IF_FAILED(job_reconsider(&match->job, least));
        job_announce(&match->job, job_seconds(&match->job, least), way_out);
        RETURN_IF_FAILED(run_plans_for(match, pattern, by_census, &count));
        match->result->count = big_of(count);
        *has_count = !count_overflowed(count);
    }
    return GMINE_OK;
}

static gmine_status count_by_formula(running_match *match, const pattern_id *pattern, bool *has_count)
{
    const gmine_graph *graph = match->job.graph;
    count128 count = 0;
    RETURN_IF_FAILED(job_reconsider(&match->job, formula_time(&graph->facts, pattern->size)));
    RETURN_IF_FAILED(formula_count(graph, pattern, match->request->query->induced, match->job.work, &count));
    match->result->count = big_of(count);
    *has_count = !count_overflowed(count);
    return GMINE_OK;
}

/* Unless a plan is cheaper, or the search ends in its turn. */
static gmine_status count_by_types(running_match *match, bool *has_count, bool *by_formula)
{
    const graph_facts *facts = &match->job.graph->facts;
    const query_graph *query = match->request->query;
    time_estimate time = typed_form_time(facts, query);
    bool is_chosen = match->job.work.context->settings.strategy == STRATEGY_FORMULA || !suits_plans(query);
    if (!is_chosen) {
        pattern_id pattern = pattern_of_query(query);
        is_chosen = time.on_one_core < plan_time(facts, &pattern, kind_of_query(query)).on_one_core;
    }
    RETURN_IF_FAILED(broadcast(match->job.work, &is_chosen, sizeof is_chosen));
    RETURN_IF_FAILED(is_chosen && !query_has_labels(query) ? job_reconsider(&match->job, time) : GMINE_OK);
    RETURN_IF_FAILED(is_chosen ? try_search(match, time, false, has_count) : GMINE_OK);
    if (is_chosen && !*has_count) {
        count128 mappings = 0;
        RETURN_IF_FAILED(job_reconsider(&match->job, time));
        job_announce(&match->job, job_seconds(&match->job, time), way_out);
        RETURN_IF_FAILED(count_by_typed_form(match, &mappings));
        match->result->count = big_of(count_divide(mappings, big_value(&match->result->automorphisms)));
        match->result->plan_count = 0;
        *match->result->plan = '\0';
        *has_count = *by_formula = !count_overflowed(mappings);
    }
    return GMINE_OK;
}

gmine_status match_count_until(label_index *by_label, const match_request *request, work_unit work,
                               double deadline, match_result *result, bool *has_count)
{
    running_match match;
    RETURN_IF_FAILED(match_begin(by_label, request, work, result, &match));
    return count_by_search(&match, deadline, has_count);
}

gmine_status match_count(label_index *by_label, const match_request *request, work_unit work,
                         match_result *result)
{
    const query_graph *query = request->query;
    running_match match;
    RETURN_IF_FAILED(match_begin(by_label, request, work, result, &match));
    RETURN_IF_FAILED(require_same_on_ranks(work, query_hash(query), GMINE_ERROR_INPUT, "pattern"));
    bool allows_formulas = work.context->settings.strategy != STRATEGY_PLAN;
    bool by_formula = allows_formulas && has_closed_form(request);
    bool has_count = by_formula && is_plain_clique(query);
    if (has_count) {
        RETURN_IF_FAILED(count_as_clique(&match));
    } else if (allows_formulas && !by_formula && has_typed_form(request)) {
        RETURN_IF_FAILED(count_by_types(&match, &has_count, &by_formula));
    }
    if (!has_count && suits_plans(query)) {
        pattern_id pattern = pattern_of_query(query);
        pattern = pattern_canonical(&pattern);
        RETURN_IF_FAILED((by_formula ? count_by_formula : count_by_plan)(&match, &pattern, &has_count));
    }
    mining_strategy strategy = by_formula && has_count ? STRATEGY_FORMULA : STRATEGY_PLAN;
    RETURN_IF_FAILED(has_count ? GMINE_OK : count_by_search(&match, 0, &has_count));
    for (unsigned i = 0; request->mappings && i < match.chain.length; i++) {
        big_multiply(&result->count, count_ones(match.chain.orbits[i]));
    }
    result->run = job_report(&match.job, strategy);
    return GMINE_OK;
}
