#include "engine/jobs/orbits.h"

#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/runtime/host_memory.h"
#include "engine/typed/directed_orbits.h"

gmine_status orbits_check(gmine_context *context, const orbit_request *request)
{
    unsigned largest = request->directed ? (unsigned)MAX_DIRECTED_ORBIT_SIZE : (unsigned)MAX_GRAPHLET_SIZE;
    if (request->directed && request->edges) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "--directed and --edges cannot be combined; `match --directed --per edge` counts by arc");
    }
    if (request->size != largest && request->size != largest - 1) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%sorbits have one size, %u or %u",
                         request->directed ? "with --directed, " : "", largest - 1, largest);
    }
    mining_strategy strategy = context->settings.strategy;
    if (strategy != STRATEGY_AUTO && strategy != STRATEGY_FORMULA) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy %s does not apply to orbits",
                         strategy_names[strategy]);
    }
    return GMINE_OK;
}

static orbit_root root_of(const orbit_request *request)
{
    return request->edges ? ROOT_EDGE : ROOT_VERTEX;
}

/* The lone edge has an equation, but no column in the result. */
static unsigned first_orbit(const orbit_request *request)
{
    return request->edges;
}

unsigned orbit_count(const orbit_request *request)
{
    if (request->directed) {
        return directed_orbit_count(request->size);
    }
    orbit_list list;
    list_orbits(root_of(request), request->size, &list);
    return list.count - first_orbit(request);
}

gmine_status orbits_begin(const gmine_graph *graph, const orbit_request *request, work_unit work,
                          running_job *job)
{
    RETURN_IF_FAILED(orbits_check(graph->context, request));
    time_estimate time = request->directed ? directed_orbits_time(&graph->facts, request->size)
                                           : formula_time_by_row(&graph->facts, request->size);
    RETURN_IF_FAILED(job_begin(graph, work, time, job));
    if (request->directed) {
        job_announce(job, job_seconds(job, time), "size 3 is many times faster");
    }
    return GMINE_OK;
}

static gmine_status count_undirected(const running_job *job, const orbit_request *request, result_sink sink)
{
    formula_plan *plan = NULL;
    RETURN_IF_FAILED(formula_plan_create(job->graph->context, root_of(request), request->size, true, &plan));
    for (unsigned number = first_orbit(request); number < plan->list.count; number++) {
        formula_plan_add(plan, number);
    }
    const char *advice = request->size == MAX_GRAPHLET_SIZE ? "size 4 is many times faster" : "";
    gmine_status status = evaluate_formulas(job->graph, plan, work_with_advice(job->work, advice), sink);
    host_free(plan);
    return status;
}

static gmine_status count_orbits(const running_job *job, const orbit_request *request, result_sink sink)
{
    return request->directed ? count_directed_orbits(job->graph, request->size, job->work, sink)
                             : count_undirected(job, request, sink);
}

gmine_status orbits_by_graph(const running_job *job, const orbit_request *request, graph_sums *sums)
{
    RETURN_IF_FAILED(graph_sums_create(job->graph, orbit_count(request), sums));
    return count_orbits(job, request, graph_sums_sink(sums));
}

gmine_status orbits_fill(const running_job *job, const orbit_request *request, const row_table *table)
{
    row_order order = {
        .job = job, .table = table, .kind = orbit_rows_of(request), .count_columns = orbit_count(request)};
    gmine_status status = GMINE_OK;
    result_sink sink;
    TRY(row_order_start_sink(&order, &sink));
    TRY(count_orbits(job, request, sink));
done:
    row_order_free(&order);
    return status;
}
