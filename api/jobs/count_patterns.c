#include "api/jobs/jobs.h"
#include "api/jobs/pattern_table.h"
#include "api/jobs/plot_file.h"
#include "engine/jobs/census.h"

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
    RETURN_IF_FAILED(census_check(context, &request));
    return check_plot_path(context, values->plot);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    census_request request = request_from(values);
    census_result census = {0};
    RETURN_IF_FAILED(census_run(graph, &request, work, &census));
    pattern_columns columns = {request.directed, request.labelled,
                               request.non_induced ? "non-induced subgraphs" : "induced subgraphs"};
    RETURN_IF_FAILED(pattern_table(graph, &census, columns, result));
    return plot_to_file(graph->context, values->plot, result);
}

const job_definition count_patterns_job = {
    .name = "count-patterns", .check = check, .run = run, .divides = true};

gmine_status gmine_count_patterns(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                  const char *const *options, gmine_table **counts)
{
    return job_call(&count_patterns_job, graph, (job_arguments){.size = &(size_range){min_size, max_size}},
                    options, counts);
}
