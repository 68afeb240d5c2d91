#include "census.h"

#include "catalogue.h"
#include "formulas.h"

gmine_status census_check(gmine_context *context, const census_request *request)
{
    if (request->min_size < 2 || request->min_size > request->max_size ||
        request->max_size > MAX_FORMULA_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "pattern sizes run from 2 to %d, the smaller first",
                         MAX_FORMULA_SIZE);
    }
    mining_strategy strategy = context->settings.strategy;
    if (strategy != STRATEGY_AUTO && strategy != STRATEGY_FORMULA) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy %s does not apply to this census",
                         strategy_names[strategy]);
    }
    return GMINE_OK;
}

static gmine_status check_for_overflow(gmine_context *context, const pattern_tally *counts)
{
    for (size_t i = 0; i < counts->row_count; i++) {
        if (count_overflowed(counts->rows[i].count)) {
            return SET_ERROR(context, GMINE_ERROR_OVERFLOW, "a count of %u-vertex patterns passes 128 bits",
                             counts->rows[i].pattern.size);
        }
    }
    return GMINE_OK;
}

gmine_status census_run(gmine_graph *graph, const census_request *request, census_result *result)
{
    gmine_context *context = graph->context;
    pattern_tally counts = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (census_result){0};
    TRY(census_check(context, request));
    TRY(job_begin(graph, formula_core_seconds(&graph->facts, request->max_size), &job));
    TRY(formula_census(&job, request->min_size, request->max_size, &counts));
    if (!request->non_induced) {
        TRY(census_to_induced(context, false, &counts));
    }
    TRY(check_for_overflow(context, &counts));
    tally_sort(&counts);
    *result = (census_result){counts.rows, counts.row_count, job_report(&job, STRATEGY_FORMULA)};
    counts.rows = NULL;
done:
    tally_free(&counts);
    return status;
}
