#include "engine/jobs/census.h"

#include <string.h>

#include "engine/equations/census_equations.h"
#include "engine/expand/expansion.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/match/census_by_search.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"
#include "engine/typed/equations.h"
#include "engine/typed/typed_census.h"

/* How each size will be counted. Plain closed forms take all their sizes in one go. */
typedef struct {
    const census_request *request;
    unsigned largest_formula; /* 0 if there is none. */
    mining_strategy strategies[MAX_CENSUS_SIZE + 1];
    double expected_candidates[MAX_CENSUS_SIZE + 1][MAX_LEVELS];
    time_estimate formulas, others;
    pattern_tally searched[MAX_CENSUS_SIZE + 1]; /* The sizes that the search has already counted. */
    equation_system equations[MAX_CENSUS_SIZE + 1];
} census_plan;

static const char advice[] =
    "each vertex less makes it many times faster, and --error 5% estimates it instead";

static pattern_packing packing_of(const gmine_graph *graph, const census_request *request, unsigned size)
{
    return packing_for(size, request->directed, request->labelled ? graph->facts.label_count : 0);
}

_Static_assert((unsigned)MAX_TYPED_SIZE == (unsigned)MAX_FORMULA_SIZE, "one limit is told to users");

gmine_status census_check(gmine_context *context, const census_request *request)
{
    if (request->min_size < 2 || request->min_size > request->max_size ||
        request->max_size > MAX_CENSUS_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "pattern sizes run from 2 to %d, the smaller first%s",
                         MAX_CENSUS_SIZE,
                         request->max_size == MAX_PATTERN_SIZE ? "; --error estimates size 8" : "");
    }
    mining_strategy strategy = context->settings.strategy;
    if (strategy == STRATEGY_FORMULA && request->max_size > MAX_FORMULA_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy formula does not apply: it counts patterns of up to %d vertices",
                         MAX_FORMULA_SIZE);
    }
    if (strategy == STRATEGY_PLAN && !census_is_plain(request)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy plan does not apply to a labelled or directed census");
    }
    return GMINE_OK;
}

static gmine_status plan_size(running_job *job, census_plan *plan, unsigned size)
{
    const census_request *request = plan->request;
    mining_strategy *strategy = &plan->strategies[size];
    *strategy = job->graph->context->settings.strategy;
    const graph_facts *facts = &job->graph->facts;
    pattern_packing packing = packing_of(job->graph, request, size);
    bool wants_formula =
        size <= MAX_FORMULA_SIZE && (*strategy == STRATEGY_AUTO || *strategy == STRATEGY_FORMULA);
    if (wants_formula && census_is_plain(request)) {
        *strategy = STRATEGY_FORMULA;
        plan->largest_formula = size;
        plan->formulas = formula_time(facts, size);
        return GMINE_OK;
    }
    if (wants_formula && typed_census_applies(facts, packing)) {
        *strategy = STRATEGY_FORMULA;
        plan->others = time_sum(plan->others, typed_census_time(facts, packing));
        return GMINE_OK;
    }
    if (*strategy == STRATEGY_FORMULA) {
        return SET_ERROR(
            job->graph->context, GMINE_ERROR_ARGUMENT,
            "strategy formula does not apply to patterns of %u vertices with %u labels; use expand", size,
            facts->label_count);
    }
    expansion_program program = census_program(size, request->directed, request->labelled);
    time_estimate expanding = no_time;
    RETURN_IF_FAILED(*strategy == STRATEGY_PLAN
                         ? GMINE_OK
                         : estimate_expansion(job->graph, &program, job->work, true, &expanding));
    memcpy(plan->expected_candidates[size], program.expected_candidates, sizeof program.expected_candidates);
    bool is_free = *strategy == STRATEGY_AUTO && census_is_plain(request);
    time_estimate least = expanding;
    bool tries_equations =
        *strategy == STRATEGY_PLAN || (is_free && expanding.on_one_core > short_expansion_seconds);
    RETURN_IF_FAILED(broadcast(job->work, &tries_equations, sizeof tries_equations));
    if (tries_equations) {
        equation_system *system = &plan->equations[size];
        time_estimate rough = rough_census_time(job->graph, size);
        bool is_bounded = is_free && expanding.on_one_core < rough.on_one_core;
        RETURN_IF_FAILED(job_reconsider(job, is_bounded ? expanding : rough));
        RETURN_IF_FAILED(census_equations(job->graph, size, system));
        RETURN_IF_FAILED(equations_prepare(system, job->work));
        if (*strategy == STRATEGY_PLAN || system->time.on_one_core < expanding.on_one_core) {
            *strategy = STRATEGY_PLAN;
            least = system->time;
        }
    }
    /* The search's turn is a share of the time on the device that would do the work. */
    RETURN_IF_FAILED(job_reconsider(job, least));
    RETURN_IF_FAILED(is_free ? try_census_by_search(job, size, least, &plan->searched[size]) : GMINE_OK);
    bool is_counted = plan->searched[size].row_count > 0;
    *strategy = is_counted || *strategy == STRATEGY_PLAN ? STRATEGY_PLAN : STRATEGY_EXPAND;
    plan->others = time_sum(plan->others, is_counted ? no_time : least);
    return GMINE_OK;
}

/* Also settles the device, and says if the job will be long. */
static gmine_status make_plan(running_job *job, census_plan *plan)
{
    for (unsigned size = plan->request->min_size; size <= plan->request->max_size; size++) {
        RETURN_IF_FAILED(plan_size(job, plan, size));
    }
    RETURN_IF_FAILED(broadcast(job->work, plan->strategies, sizeof plan->strategies));
    time_estimate time = time_sum(plan->formulas, plan->others);
    RETURN_IF_FAILED(job_reconsider(job, time));
    if (plan->largest_formula == plan->request->max_size) {
        job->work = work_with_advice(job->work, advice);
    } else {
        job_announce(job, job_seconds(job, time), advice);
    }
    return GMINE_OK;
}

static gmine_status find_counts(const running_job *job, census_plan *plan, unsigned min_size,
                                unsigned max_size, pattern_tally *found)
{
    const census_request *request = plan->request;
    expansion_program program = census_program(max_size, request->directed, request->labelled);
    switch (plan->strategies[max_size]) {
    case STRATEGY_EXPAND:
        memcpy(program.expected_candidates, plan->expected_candidates[max_size],
               sizeof program.expected_candidates);
        return expand_embeddings(job->graph, &program, job->work, (result_sink){.patterns = found});
    case STRATEGY_PLAN:
        if (plan->searched[max_size].row_count) {
            return tally_add_all(job->graph->context, found, &plan->searched[max_size]);
        }
        RETURN_IF_FAILED(equations_count(&plan->equations[max_size], job->work));
        return tally_add_all(job->graph->context, found, &plan->equations[max_size].patterns);
    default:
        return formula_census(job->graph, min_size, max_size, job->work, found);
    }
}

/* Each strategy finds one kind of count, which is converted if the other was asked for. */
static gmine_status count_sizes(const running_job *job, census_plan *plan, unsigned min_size,
                                unsigned max_size, pattern_tally *counts)
{
    gmine_context *context = job->graph->context;
    const census_request *request = plan->request;
    bool finds_induced = plan->strategies[max_size] == STRATEGY_EXPAND;
    pattern_tally found = {0};
    gmine_status status = GMINE_OK;
    TRY(find_counts(job, plan, min_size, max_size, &found));
    if (finds_induced == request->non_induced) {
        TRY((finds_induced ? census_to_non_induced : census_to_induced)(context, request->directed, &found));
    }
    TRY(tally_add_all(context, counts, &found));
done:
    tally_free(&found);
    return status;
}

/* Labelled rows may be millions, so they pass the tally by. No tally has a smaller size then. */
static gmine_status count_by_type(const running_job *job, const census_request *request, unsigned size,
                                  pattern_tally *counts, census_result *result)
{
    packed_list census = {.packing = packing_of(job->graph, request, size)};
    work_unit last_step = work_step(job->work, 1, 1, 1);
    gmine_status status = GMINE_OK;
    TRY(typed_census(job->graph, (vertex_types){0}, job->work, &census));
    TRY(request->non_induced ? induced_to_non_induced(last_step, &census) : GMINE_OK);
    TRY(request->labelled ? packed_list_unpack(last_step, &census, &result->rows, &result->row_count)
                          : packed_list_tally(job->graph->context, &census, counts));
done:
    packed_list_free(&census);
    return status;
}

/* The largest size takes nearly all the time. */
static running_job job_for_size(const running_job *job, const census_request *request, unsigned size)
{
    running_job step = *job;
    step.work = work_step(job->work, 0, size == request->max_size, 1);
    return step;
}

static gmine_status follow_plan(const running_job *job, census_plan *plan, pattern_tally *counts,
                                census_result *result)
{
    const census_request *request = plan->request;
    running_job step = job_for_size(job, request, plan->largest_formula);
    if (plan->largest_formula) {
        RETURN_IF_FAILED(count_sizes(&step, plan, request->min_size, plan->largest_formula, counts));
    }
    for (unsigned size = max_u32(request->min_size, plan->largest_formula + 1); size <= request->max_size;
         size++) {
        step = job_for_size(job, request, size);
        RETURN_IF_FAILED(plan->strategies[size] == STRATEGY_FORMULA
                             ? count_by_type(&step, request, size, counts, result)
                             : count_sizes(&step, plan, size, size, counts));
        if (census_is_complete(request, size)) {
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
    if (!result->rows) {
        result->rows = counts->rows;
        counts->rows = NULL;
    } else if (counts->row_count) {
        RETURN_IF_FAILED(
            HOST_RESIZE(job->graph->context, result->rows, result->row_count + counts->row_count));
        memcpy(result->rows + result->row_count, counts->rows, counts->row_count * sizeof *counts->rows);
    }
    result->row_count += counts->row_count;
    result->run = job_report(job, strategy);
    return GMINE_OK;
}

gmine_status census_run(const gmine_graph *graph, const census_request *request, work_unit work,
                        census_result *result)
{
    census_plan plan = {.request = request};
    pattern_tally counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (census_result){0};
    TRY(census_check(graph->context, request));
    TRY(request->labelled ? require_labels(graph) : GMINE_OK);
    TRY(job_begin(graph, work, no_time, &job));
    TRY(make_plan(&job, &plan));
    TRY(follow_plan(&job, &plan, &counts, result));
    TRY(census_finish(&job, plan.strategies[request->max_size], &counts, result));
done:
    if (status != GMINE_OK) {
        host_free(result->rows);
        *result = (census_result){0};
    }
    for (unsigned size = 0; size <= MAX_CENSUS_SIZE; size++) {
        tally_free(&plan.searched[size]);
        equations_free(&plan.equations[size]);
    }
    tally_free(&counts);
    return status;
}
