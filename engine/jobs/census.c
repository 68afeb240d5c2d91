#include "census.h"

#include "catalogue.h"
#include "expansion.h"
#include "formulas.h"

enum { MAX_DIRECTED_CATALOGUE = 4 };

/* How each size will be counted. Closed forms take all their sizes in one go. */
typedef struct {
    const census_request *request;
    unsigned largest_formula; /* Below min_size if there is none. */
    mining_strategy strategies[MAX_CENSUS_SIZE + 1];
    expansion_estimate estimates[MAX_CENSUS_SIZE + 1];
    double expansion_tests;
    double core_seconds;
} census_plan;

static bool is_plain(const census_request *request)
{
    return !request->directed && !request->labelled;
}

gmine_status census_check(gmine_context *context, const census_request *request)
{
    if (request->min_size < 2 || request->min_size > request->max_size ||
        request->max_size > MAX_CENSUS_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "pattern sizes run from 2 to %d, the smaller first",
                         MAX_CENSUS_SIZE);
    }
    mining_strategy strategy = context->settings.strategy;
    if (strategy == STRATEGY_FORMULA && (!is_plain(request) || request->max_size > MAX_FORMULA_SIZE)) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "strategy formula does not apply: it counts unlabelled, undirected patterns of up to %d vertices",
            MAX_FORMULA_SIZE);
    }
    if (strategy == STRATEGY_PLAN) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy plan does not apply to this census");
    }
    return GMINE_OK;
}

static gmine_status make_plan(const running_job *job, census_plan *plan)
{
    const census_request *request = plan->request;
    mining_strategy setting = job->graph->context->settings.strategy;
    bool formulas_apply = is_plain(request) && (setting == STRATEGY_AUTO || setting == STRATEGY_FORMULA);
    for (unsigned size = request->min_size; size <= request->max_size; size++) {
        if (formulas_apply && size <= MAX_FORMULA_SIZE) {
            plan->strategies[size] = STRATEGY_FORMULA;
            plan->largest_formula = size;
            plan->core_seconds = formula_core_seconds(&job->graph->facts, size);
            continue;
        }
        expansion_program program = census_program(size, request->directed, request->labelled);
        RETURN_IF_FAILED(expansion_estimate_work(job, &program, true, &plan->estimates[size]));
        plan->strategies[size] = STRATEGY_EXPAND;
        plan->expansion_tests += plan->estimates[size].tests;
        plan->core_seconds += expansion_core_seconds(plan->estimates[size].tests);
    }
    return GMINE_OK;
}

/* Each strategy finds one kind of count, which is converted if the other was asked for. */
static gmine_status count_sizes(const running_job *job, const census_plan *plan, unsigned min_size,
                                unsigned max_size, pattern_tally *counts)
{
    gmine_context *context = job->graph->context;
    const census_request *request = plan->request;
    pattern_tally found = {0};
    gmine_status status = GMINE_OK;
    if (plan->strategies[max_size] == STRATEGY_EXPAND) {
        expansion_program program = census_program(max_size, request->directed, request->labelled);
        TRY(expansion_run(job, &program, &plan->estimates[max_size], &found));
        TRY(request->non_induced ? census_to_non_induced(context, request->directed, &found) : GMINE_OK);
    } else {
        TRY(formula_census(job, min_size, max_size, &found));
        TRY(request->non_induced ? GMINE_OK : census_to_induced(context, false, &found));
    }
    TRY(tally_add_all(context, counts, &found));
done:
    tally_free(&found);
    return status;
}

static gmine_status follow_plan(const running_job *job, const census_plan *plan, pattern_tally *counts)
{
    const census_request *request = plan->request;
    if (plan->largest_formula) {
        RETURN_IF_FAILED(count_sizes(job, plan, request->min_size, plan->largest_formula, counts));
    }
    for (unsigned size = max_u32(request->min_size, plan->largest_formula + 1); size <= request->max_size;
         size++) {
        RETURN_IF_FAILED(count_sizes(job, plan, size, size, counts));
        if (!request->labelled && (!request->directed || size <= MAX_DIRECTED_CATALOGUE)) {
            RETURN_IF_FAILED(catalogue_add(job->graph->context, size, request->directed, counts));
        }
    }
    return GMINE_OK;
}

gmine_status census_finish(const running_job *job, mining_strategy strategy, pattern_tally *counts,
                           census_result *result)
{
    for (size_t i = 0; i < counts->row_count; i++) {
        if (count_overflowed(counts->rows[i].count)) {
            return SET_ERROR(job->graph->context, GMINE_ERROR_OVERFLOW,
                             "a count of %u-vertex patterns passes 128 bits", counts->rows[i].pattern.size);
        }
    }
    tally_sort(counts);
    *result = (census_result){counts->rows, counts->row_count, job_report(job, strategy)};
    counts->rows = NULL;
    return GMINE_OK;
}

gmine_status census_run(gmine_graph *graph, const census_request *request, census_result *result)
{
    census_plan plan = {.request = request};
    pattern_tally counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (census_result){0};
    TRY(census_check(graph->context, request));
    TRY(request->labelled ? require_labels(graph) : GMINE_OK);
    TRY(job_begin(graph, 0, &job));
    TRY(make_plan(&job, &plan));
    TRY(job_reconsider(&job, plan.core_seconds));
    job_announce(&job, expansion_seconds(&job, plan.expansion_tests),
                 "each vertex less makes it many times faster");
    TRY(follow_plan(&job, &plan, &counts));
    TRY(census_finish(&job, plan.strategies[request->max_size], &counts, result));
done:
    tally_free(&counts);
    return status;
}
