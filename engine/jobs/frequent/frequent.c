#include "engine/jobs/frequent/frequent.h"

gmine_status frequent_check(gmine_context *context, const frequent_request *request)
{
    if (!request->min_support) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "frequent needs --min-support N, with N at least 1");
    }
    if (!request->max_edges || request->max_edges > MAX_FREQUENT_EDGES) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "max-edges runs from 1 to %d, since a pattern has at most %d vertices",
                         MAX_FREQUENT_EDGES, MAX_PATTERN_SIZE);
    }
    if (context->settings.strategy == STRATEGY_FORMULA) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy formula does not apply to frequent patterns");
    }
    return GMINE_OK;
}

gmine_status frequent_run(const gmine_graph *graph, const frequent_request *request, work_unit work,
                          run_report *run)
{
    bool expands = graph->context->settings.strategy == STRATEGY_EXPAND;
    label_index by_label = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    TRY(frequent_check(graph->context, request));
    TRY(require_labels(graph));
    TRY(job_begin(graph, work, no_time, &job));
    TRY(label_index_create(graph, &by_label));
    TRY(expands ? frequent_by_expansion(&job, request, &by_label)
                : frequent_by_search(&job, request, &by_label));
    *run = job_report(&job, expands ? STRATEGY_EXPAND : STRATEGY_PLAN);
done:
    label_index_free(&by_label);
    return status;
}
