#include "census.h"
#include "host_memory.h"
#include "jobs.h"

static census_request request_from(const option_values *values)
{
    return (census_request){
        .min_size = values->size.min, .max_size = values->size.max, .non_induced = values->non_induced};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    census_request request = request_from(values);
    return census_check(context, &request);
}

static gmine_status run(gmine_graph *graph, const option_values *values, gmine_table **result)
{
    static const table_column columns[] = {
        {"size", COLUMN_NUMBER}, {"name", COLUMN_TEXT}, {"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT}};
    census_request request = request_from(values);
    census_result census = {0};
    RETURN_IF_FAILED(census_run(graph, &request, &census));

    table_builder table = table_start(graph->context, columns, ARRAY_LENGTH(columns), census.row_count);
    for (const census_row *row = census.rows; row < census.rows + census.row_count; row++) {
        char edges[PATTERN_TEXT_SIZE];
        pattern_text(&row->pattern, false, edges);
        table_add_number(&table, row->pattern.size);
        table_add_text(&table, pattern_name(&row->pattern));
        table_add_text(&table, edges);
        table_add_count(&table, row->count);
    }
    host_free(census.rows);
    table_report_graph(&table, graph, request.non_induced ? "non-induced subgraphs" : "induced subgraphs");
    table_report_run(&table, &census.run);
    return table_finish(&table, result);
}

const job_definition count_patterns_job = {"count-patterns", check, run};

gmine_status gmine_count_patterns(const gmine_graph *graph, unsigned min_size, unsigned max_size,
                                  const char *const *options, gmine_table **counts)
{
    return job_call(&count_patterns_job, graph, &(size_range){min_size, max_size}, options, counts);
}
