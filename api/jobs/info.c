#include "api/jobs/jobs.h"

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    static const table_column columns[] = {
        {"vertices", COLUMN_NUMBER},   {"edges", COLUMN_NUMBER},   {"max_degree", COLUMN_NUMBER},
        {"self_loops", COLUMN_NUMBER}, {"repeats", COLUMN_NUMBER}, {"rows", COLUMN_NUMBER},
        {"labels", COLUMN_NUMBER},     {"arcs", COLUMN_NUMBER},
    };
    (void)work;
    const graph_facts *facts = &graph->facts;
    const uint64_t numbers[] = {facts->vertex_count, facts->edge_count, facts->max_degree,  facts->self_loops,
                                facts->repeats,      facts->rows,       facts->label_count, facts->arc_count};
    size_t column_count = ARRAY_LENGTH(columns) - (values->directed ? 0 : 1);

    table_column shown[ARRAY_LENGTH(columns) + 1];
    memcpy(shown, columns, sizeof columns);
    bool has_more = is_collection(graph) || graph->events.kind;
    shown[column_count] = (table_column){is_collection(graph) ? "graphs" : "events", COLUMN_NUMBER};
    table_builder table = table_start(graph->context, shown, column_count + has_more, 1);
    for (size_t column = 0; column < column_count; column++) {
        table_add_number(&table, numbers[column]);
    }
    if (has_more) {
        table_add_number(&table, is_collection(graph) ? graph->collection.count : graph->events.ticks.count);
    }
    run_report loading = graph_report(graph);
    table_report_graph(&table, graph, NULL);
    table_report_run(&table, &loading);
    return table_finish(&table, result);
}

const job_definition info_job = {.name = "info", .run = run};

gmine_status gmine_graph_info(const gmine_graph *graph, const char *const *options, gmine_table **info)
{
    return job_call(&info_job, graph, (job_arguments){0}, options, info);
}
