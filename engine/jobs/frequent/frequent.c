#include "engine/jobs/frequent/frequent.h"

gmine_status frequent_check(gmine_context *context, const frequent_request *request)
{
    if (!request->min_support) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "frequent needs --min-support N, with N at least 1");
    }
    if (context->settings.strategy == STRATEGY_EXPAND && request->directed) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy expand does not apply to frequent with --directed; use plan");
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
    label_index by_label = {.graph = graph};
    running_job job;
    gmine_status status = GMINE_OK;
    TRY(frequent_check(graph->context, request));
    TRY(graph->edge_labels.count ? GMINE_OK : require_labels(graph));
    if (expands && graph->edge_labels.count) {
        return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                         "strategy expand does not apply to frequent with --edge-labels; use plan");
    }
    TRY(job_begin(graph, work, no_time, &job));
    TRY(label_index_prepare(&by_label));
    TRY(expands ? frequent_by_expansion(&job, request, &by_label)
                : frequent_by_search(&job, request, &by_label));
    *run = job_report(&job, expands ? STRATEGY_EXPAND : STRATEGY_PLAN);
done:
    label_index_free(&by_label);
    return status;
}
