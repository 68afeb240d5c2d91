/* Chooses the method that counts a query's matches. Each leaves the number of subgraphs in the result. */
#include "engine/equations/census_equations.h"
#include "engine/graph/list_sample.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques/cliques.h"
#include "engine/jobs/match/running_match.h"
#include "engine/jobs/remainders.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/cluster/communicator.h"
#include "prims/timer.h"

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

/* An induced plan visits every copy. Where that costs more, the count is taken from the whole census. */
static gmine_status prepare_faster(running_match *match, const pattern_id *pattern, equation_system *alone,
                                   equation_system *census, bool *by_census)
{
    const gmine_graph *graph = match->job.graph;
    match_kind kind = alone->kind;
    RETURN_IF_FAILED(equations_prepare(alone, match->job.work));
    *by_census = kind.induced && !kind.directed && !kind.labelled &&
                 pattern->size <= MAX_EQUATION_CENSUS_SIZE &&
                 sampling_share * alone->time.on_one_core > census_planning_seconds[pattern->size];
    RETURN_IF_FAILED(broadcast(match->job.work, by_census, sizeof *by_census));
    if (*by_census) {
        RETURN_IF_FAILED(census_equations(graph, pattern->size, census));
        RETURN_IF_FAILED(equations_prepare(census, match->job.work));
        *by_census = census->time.on_one_core < alone->time.on_one_core;
    }
    return broadcast(match->job.work, by_census, sizeof *by_census);
}

static gmine_status solve_for(running_match *match, const pattern_id *pattern, equation_system *system,
                              bool is_census, bool *has_count)
{
    match_result *result = match->result;
    RETURN_IF_FAILED(job_reconsider(&match->job, system->time));
    job_announce(&match->job, job_seconds(&match->job, system->time), advice_to_estimate);
    RETURN_IF_FAILED(equations_count(system, match->job.work));
    if (is_census) {
        RETURN_IF_FAILED(census_to_induced(match->job.work.context, false, &system->patterns));
        (void)snprintf(result->plan, sizeof result->plan, "from the census of %u vertices", pattern->size);
    } else {
        equations_text(system, result->plan);
    }
    result->plan_count = (is_census ? system->patterns : system->rows).row_count;
    counting_method method = system->equations->chosen.method;
    match->took_closed_form = !is_census && (method == BY_BICLIQUES || method == BY_COLUMNS);
    count128 count = tally_find(&system->patterns, pattern)->count;
    result->count = big_of(count);
    *has_count = !count_overflowed(count);
    return GMINE_OK;
}

/* First the search has its turn. With labels it is the likely winner, so nothing is sampled before it. */
static gmine_status count_by_equations(running_match *match, const pattern_id *pattern, bool *has_count)
{
    const gmine_graph *graph = match->job.graph;
    equation_system alone = {.graph = graph, .kind = kind_of_query(match->request->query)};
    equation_system census = {0};
    time_estimate rough = plan_time(&graph->facts, pattern, alone.kind);
    bool by_census = false;
    gmine_status status = GMINE_OK;
    TRY(alone.kind.labelled ? try_search(match, rough, true, has_count) : GMINE_OK);
    if (*has_count) {
        goto done;
    }
    TRY(job_reconsider(&match->job, rough));
    TRY(tally_add(graph->context, &alone.patterns, pattern, 0));
    TRY(prepare_faster(match, pattern, &alone, &census, &by_census));
    equation_system *faster = by_census ? &census : &alone;
    TRY(alone.kind.labelled ? GMINE_OK : try_search(match, faster->time, true, has_count));
    TRY(*has_count ? GMINE_OK : solve_for(match, pattern, faster, by_census, has_count));
done:
    equations_free(&alone);
    equations_free(&census);
    return status;
}

static gmine_status count_by_formula(running_match *match, const pattern_id *pattern, bool *has_count)
{
    const gmine_graph *graph = match->job.graph;
    count128 count = 0;
    RETURN_IF_FAILED(job_reconsider(&match->job, formula_time(&graph->facts, pattern->size)));
    RETURN_IF_FAILED(formula_count(graph, pattern, match->request->query->induced,
                                   work_with_advice(match->job.work, advice_to_estimate), &count));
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
        job_announce(&match->job, job_seconds(&match->job, time), advice_to_estimate);
        RETURN_IF_FAILED(count_by_typed_form(match, &mappings));
        match->result->count = big_of(count_divide(mappings, big_value(&match->result->automorphisms)));
        match->result->plan_count = 0;
        *match->result->plan = '\0';
        *has_count = *by_formula = !count_overflowed(mappings);
    }
    return GMINE_OK;
}

/* The closed form of a K2,t walks every wedge, so if that is long, other methods get their chance. */
static gmine_status weigh_biclique(running_match *match, const pattern_id *pattern, bool *by_formula)
{
    const gmine_graph *graph = match->job.graph;
    if (!*by_formula || match->request->query->induced || biclique_centres(pattern) < 3 ||
        graph->context->settings.strategy != STRATEGY_AUTO) {
        return GMINE_OK;
    }
    double wedges = star_homomorphisms(&graph->facts, 3) / 2;
    double seconds = job_seconds(&match->job, time_for(wedges * pass_nanoseconds.wedge, time_per_nanosecond));
    *by_formula = sampling_share * seconds <
                  seconds_to_borrow_lists(graph) + seconds_to_sample_passes + seconds_to_choose_hubs;
    return broadcast(match->job.work, by_formula, sizeof *by_formula);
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
        RETURN_IF_FAILED(weigh_biclique(&match, &pattern, &by_formula));
        RETURN_IF_FAILED((by_formula ? count_by_formula : count_by_equations)(&match, &pattern, &has_count));
    }
    by_formula |= match.took_closed_form && has_closed_form(request);
    mining_strategy strategy = by_formula && has_count ? STRATEGY_FORMULA : STRATEGY_PLAN;
    if (!has_count) {
        job_announce(&match.job, 0, advice_to_estimate);
        RETURN_IF_FAILED(count_by_search(&match, 0, &has_count));
    }
    for (unsigned i = 0; request->mappings && i < match.chain.length; i++) {
        big_multiply(&result->count, count_ones(match.chain.orbits[i]));
    }
    result->run = job_report(&match.job, strategy);
    return GMINE_OK;
}
