#include "engine/jobs/orbits.h"

#include "api/jobs/jobs.h"
#include "api/tables/row_table.h"

/* A range of sizes becomes 0, which is refused. */
static orbit_request request_from(const option_values *values)
{
    return (orbit_request){values->size.min == values->size.max ? values->size.max : 0, values->edges,
                           values->directed};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    orbit_request request = request_from(values);
    if (values->per && values->edges) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--per and --edges cannot be combined");
    }
    return orbits_check(context, &request);
}

typedef struct {
    orbit_request request;
    running_job job;
} orbit_job;

static gmine_status fill(const void *state, const row_table *rows)
{
    const orbit_job *orbits = state;
    return orbits_fill(&orbits->job, &orbits->request, rows);
}

static table_builder tabulate_graphs(const gmine_graph *graph, const orbit_job *orbits)
{
    const table_column columns[] = {graph_column, {"o", COLUMN_COUNT}};
    unsigned width = orbit_count(&orbits->request);
    table_builder table =
        table_start_numbered(graph->context, columns, ARRAY_LENGTH(columns), (column_numbering){1, 0, width});
    graph_sums sums = {0};
    table_end_in_array(&table, width);
    table.status = table.status ? table.status : orbits_by_graph(&orbits->job, &orbits->request, &sums);
    for (uint32_t g = 0; g < graph->collection.count && !table.status; g++) {
        table_add_name(&table, &graph->collection.names, g);
        for (unsigned orbit = 0; orbit < width; orbit++) {
            table_add_count(&table, sums.sums[(uint64_t)g * width + orbit]);
        }
    }
    table_report_graph(&table, graph, "induced graphlets at the vertices of each graph");
    graph_sums_free(&sums);
    return table;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    orbit_job orbits = {.request = request_from(values)};
    RETURN_IF_FAILED(orbits_begin(graph, &orbits.request, work, &orbits.job));
    row_columns columns = {.stem = "o",
                           .numbered = orbit_count(&orbits.request),
                           .counted = values->edges ? "induced graphlets at each edge"
                                                    : "induced graphlets at each vertex"};
    table_builder table = values->per == PER_GRAPH
                              ? tabulate_graphs(graph, &orbits)
                              : fill_row_table(graph, orbit_rows_of(&orbits.request), columns, fill, &orbits);
    run_report report = job_report(&orbits.job, STRATEGY_FORMULA);
    table_report_run(&table, &report);
    return table_finish(&table, result);
}

const job_definition orbits_job = {.name = "orbits", .check = check, .run = run, .divides = true};

gmine_status gmine_count_orbits(const gmine_graph *graph, unsigned size, const char *const *options,
                                gmine_table **orbits)
{
    return job_call(&orbits_job, graph, (job_arguments){.size = &(size_range){size, size}}, options, orbits);
}
