#include "engine/jobs/match.h"

#include "engine/graphlet/formulas.h"
#include "engine/jobs/cliques.h"
#include "engine/match/plan_census.h"
#include "engine/match/plan_counts.h"
#include "engine/pattern/catalogue.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { ROWS_AT_ONCE = 2048 };

static bool is_plain(const match_request *request)
{
    return !request->kind.directed && !request->kind.labelled;
}

static bool is_clique(const pattern_id *pattern)
{
    return count_ones(pattern->arcs) == pattern->size * (pattern->size - 1);
}

static bool has_closed_form(const match_request *request)
{
    return is_plain(request) && !request->lists &&
           (formula_applies(&request->pattern, request->kind.induced) || is_clique(&request->pattern));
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

static gmine_status count_as_clique(const gmine_graph *graph, unsigned size, work_unit work,
                                    match_result *result)
{
    clique_method method = CLIQUES_BY_BEST;
    big_counts counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    TRY(job_begin(graph, work, formula_time(&graph->facts, min_u32(size, 3)), &job));
    TRY(count_cliques(&job, size, size, &method, &counts));
    result->count = big_count_value(&counts, size);
    result->run = job_report(&job, STRATEGY_FORMULA);
done:
    big_counts_free(&counts);
    return status;
}

static gmine_status count_by_formula(const gmine_graph *graph, const pattern_id *pattern, bool induced,
                                     work_unit work, match_result *result)
{
    running_job job;
    RETURN_IF_FAILED(job_begin(graph, work, formula_time(&graph->facts, pattern->size), &job));
    RETURN_IF_FAILED(formula_count(graph, pattern, induced, work, &result->count));
    result->run = job_report(&job, STRATEGY_FORMULA);
    return GMINE_OK;
}

/* An induced plan visits every copy. Where that costs more, the count is taken from the whole census. */
static gmine_status count_by_plan(const gmine_graph *graph, const pattern_id *pattern,
                                  const match_request *request, work_unit work, match_result *result)
{
    pattern_tally counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    time_estimate alone = plan_time(&graph->facts, pattern, request->kind);
    bool has_census = request->kind.induced && is_plain(request) && pattern->size <= MAX_PLAN_CENSUS_SIZE;
    time_estimate census = has_census ? plan_census_time(graph, pattern->size) : alone;
    bool by_census = census.on_one_core < alone.on_one_core;
    time_estimate least = by_census ? census : alone;
    TRY(broadcast(work, &by_census, sizeof by_census));
    TRY(job_begin(graph, work, least, &job));
    job_announce(&job, job_seconds(&job, least), "");
    if (by_census) {
        TRY(plan_census(graph, pattern->size, match_budget(graph), work, &counts));
        TRY(census_to_induced(graph->context, false, &counts));
        (void)snprintf(result->plan, sizeof result->plan, "from the census of %u vertices", pattern->size);
        result->plan_count = counts.row_count;
    } else {
        plan_summary summary;
        TRY(tally_add(graph->context, &counts, pattern, 0));
        TRY(count_by_plans(graph, request->kind, match_budget(graph), work, &counts, &summary));
        plan_text(&summary.first_plan, result->plan);
        result->plan_count = summary.plan_count;
    }
    result->count = tally_find(&counts, pattern)->count;
    result->run = job_report(&job, STRATEGY_PLAN);
done:
    tally_free(&counts);
    return status;
}

gmine_status match_count(const gmine_graph *graph, const match_request *request, work_unit work,
                         match_result *result)
{
    gmine_context *context = graph->context;
    *result = (match_result){.automorphisms = automorphism_count(&request->pattern)};
    RETURN_IF_FAILED(match_check(context, request));
    pattern_id pattern = pattern_canonical(&request->pattern);
    RETURN_IF_FAILED(require_same_on_ranks(work, pattern_hash(&pattern), GMINE_ERROR_INPUT, "pattern"));
    if (!has_closed_form(request) || context->settings.strategy == STRATEGY_PLAN) {
        RETURN_IF_FAILED(count_by_plan(graph, &pattern, request, work, result));
    } else if (is_clique(&pattern)) {
        RETURN_IF_FAILED(count_as_clique(graph, pattern.size, work, result));
    } else {
        RETURN_IF_FAILED(count_by_formula(graph, &pattern, request->kind.induced, work, result));
    }
    if (count_overflowed(result->count)) {
        return SET_ERROR(context, GMINE_ERROR_OVERFLOW, "the count, or a sum that gives it, passes 128 bits");
    }
    return GMINE_OK;
}

typedef struct {
    const match_plan *plan;
    const uint32_t *slot_of_vertex;
    uint32_t *slots;
    uint64_t rows_left;
    match_consumer consume;
    void *state;
    count128 row_count;
    bool reached_limit;
} listing;

static gmine_status take_rows(void *state, const uint32_t *vertices, uint64_t row_count)
{
    listing *list = state;
    size_t width = list->plan->step_count;
    while (row_count && list->rows_left) {
        uint64_t rows = min_u64(min_u64(row_count, list->rows_left), ROWS_AT_ONCE);
        for (uint32_t *row = list->slots; row < list->slots + rows * width; row += width) {
            for (size_t level = 0; level < width; level++) {
                row[list->plan->order[level]] = list->slot_of_vertex[*vertices++];
            }
        }
        RETURN_IF_FAILED(list->consume(list->state, list->slots, rows));
        list->row_count += rows;
        list->rows_left -= rows;
        row_count -= rows;
    }
    list->reached_limit = !list->rows_left;
    return list->reached_limit ? GMINE_CANCELLED : GMINE_OK;
}

gmine_status match_list(const gmine_graph *graph, const match_request *request, work_unit work,
                        match_consumer consume, void *state, match_result *result)
{
    gmine_context *context = graph->context;
    *result = (match_result){.automorphisms = automorphism_count(&request->pattern), .plan_count = 1};
    RETURN_IF_FAILED(match_check(context, request));
    graph_model model = model_of(&graph->facts);
    match_plan plan;
    plan_choose(&request->pattern, &model, &(planner_options){.kind = request->kind, .lists_all = true},
                &plan);
    plan_text(&plan, result->plan);

    running_job job;
    RETURN_IF_FAILED(job_begin(graph, work, time_for(plan.cost, time_per_candidate), &job));
    listing list = {.plan = &plan,
                    .slot_of_vertex = graph->slots,
                    .rows_left = request->limit ? request->limit : UINT64_MAX,
                    .consume = consume,
                    .state = state};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, list.slots, (uint64_t)ROWS_AT_ONCE * plan.step_count));
    plan_batch batch = batch_for(graph, match_budget(graph), &plan, 1, TABLES_NONE);
    gmine_status status = run_plans(
        graph, &batch, work,
        (result_sink){.take_embeddings = take_rows, .embeddings_wanted = list.rows_left, .state = &list});
    host_free(list.slots);
    result->count = list.row_count;
    result->run = job_report(&job, STRATEGY_PLAN);
    return list.reached_limit && !context_cancelled(context) ? GMINE_OK : status;
}
