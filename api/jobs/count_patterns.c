#include "api/jobs/jobs.h"
#include "api/tables/pattern_table.h"
#include "api/tables/plot_file.h"
#include "engine/runtime/host_memory.h"

static census_request request_from(const option_values *values)
{
    return (census_request){.min_size = values->size.min,
                            .max_size = values->size.max,
                            .non_induced = values->non_induced,
                            .directed = values->directed,
                            .labelled = values->labels};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    census_request request = request_from(values);
    RETURN_IF_FAILED((values->sampling.error > 0 ? estimated_census_check : census_check)(context, &request));
    if (values->per && values->plot) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--per and --plot cannot be combined");
    }
    return check_plot_path(context, values->plot);
}

static const char *counted(const option_values *values)
{
    return values->non_induced ? "non-induced subgraphs" : "induced subgraphs";
}

static gmine_status count_by_graph(const gmine_graph *graph, const option_values *values, work_unit work,
                                   gmine_table **result)
{
    census_request request = request_from(values);
    graph_censuses found;
    gmine_status status = census_by_graph(graph, &request, work, &found);
    status = status ? status : pattern_table_by_graph(graph, &request, &found, counted(values), result);
    graph_censuses_free(&found);
    return status;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    if (values->per) {
        return count_by_graph(graph, values, work, result);
    }
    census_request request = request_from(values);
    estimated_census found = {0};
    pattern_columns columns = {request.directed, request.labelled, counted(values), values->sampling,
                               values->sampling.error > 0 ? &found : NULL};
    gmine_status status = GMINE_OK;
    TRY(columns.estimated ? estimate_census(graph, &request, values->sampling, work, &found)
                          : census_run(graph, &request, work, &found.census));
    TRY(pattern_table(graph, &found.census, columns, result));
    TRY(plot_to_file(graph->context, values->plot, result));
done:
    host_free(found.census.rows);
    host_free(found.estimates);
    return status;
}

const job_definition count_patterns_job = {
    .name = "count-patterns", .check = check, .run = run, .divides = true, .estimates = true};

gmine_status gmine_count_patterns(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                  const char *const *options, gmine_table **counts)
{
    return job_call(&count_patterns_job, graph, (job_arguments){.size = &(size_range){min_size, max_size}},
                    options, counts);
}
