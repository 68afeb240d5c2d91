#include "api/jobs/jobs.h"
#include "api/tables/graph_table.h"
#include "api/tables/plot_file.h"
#include "api/tables/row_table.h"
#include "engine/jobs/temporal/temporal_job.h"
#include "io/pattern/constraints.h"
#include "io/pattern/event_notation.h"
#include "io/text/times.h"

typedef struct {
    const option_values *values;
    temporal_request request;
    mining_strategy strategy;
    running_job job;
} temporal_call;

static const char *option_that_needs_pattern(const option_values *values)
{
    if (values->pattern_labels || values->pattern_edge_labels) {
        return values->pattern_labels ? "--pattern-labels" : "--pattern-edge-labels";
    }
    return values->list ? "--list" : NULL;
}

static gmine_status check_combination(gmine_context *context, const option_values *values)
{
    if (!values->pattern && option_that_needs_pattern(values)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "%s needs --pattern",
                         option_that_needs_pattern(values));
    }
    if (values->limit && !values->list) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "--limit needs --list");
    }
    if (values->plot && (values->pattern || values->per)) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "--plot draws the totals of all 36 patterns, and so takes neither --pattern nor --per");
    }
    return check_plot_path(context, values->plot);
}

/* Without a graph, labels and the span are only checked. */
static gmine_status read_request(gmine_context *context, const option_values *values,
                                 const gmine_graph *graph, temporal_call *call)
{
    temporal_request *request = &call->request;
    row_time length;
    *call = (temporal_call){
        values, .request = {.rules.ties_by_row = values->ties != 0, .by_vertex = values->per != IN_TOTAL}};
    if (!values->within || !parse_span(span_of(values->within), &length)) {
        return SET_ERROR(
            context, GMINE_ERROR_ARGUMENT,
            "temporal needs --within, the most time from a pattern's first event to its last: a number "
            "from 0 up in the times' own unit, or such as 90s, 15min, 1h or 7d");
    }
    request->rules.span = graph ? ticks_in_span(length, &graph->events) : 0;
    RETURN_IF_FAILED(values->pattern ? read_event_pattern(context, values->pattern, &request->pattern)
                                     : GMINE_OK);
    RETURN_IF_FAILED(read_event_labels(context, graph, values->pattern_labels, values->pattern_edge_labels,
                                       &request->pattern, &request->labels));
    return choose_temporal_strategy(context, request, values->list, &call->strategy);
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    temporal_call call;
    RETURN_IF_FAILED(check_combination(context, values));
    return read_request(context, values, NULL, &call);
}

static gmine_status begin(const gmine_graph *graph, const option_values *values, work_unit work,
                          temporal_call *call)
{
    if (!graph->events.kind) {
        return SET_ERROR(
            graph->context, GMINE_ERROR_ARGUMENT,
            "the graph has no times; read or convert an edge list with --time, which names their column");
    }
    RETURN_IF_FAILED(read_request(graph->context, values, graph, call));
    return job_begin(graph, work, temporal_time(graph), &call->job);
}

static void report_rules(const temporal_call *call, table_builder *table)
{
    table_report_text(table, "within", call->values->within);
    table_report_text(table, "ties", tie_names[call->values->ties]);
}

static void report_run(const temporal_call *call, table_builder *table)
{
    run_report report = job_report(&call->job, call->strategy);
    table_report_run(table, &report);
}

static table_builder tabulate_totals(const temporal_call *call, const row_counts *counts)
{
    static const table_column columns[] = {{"pattern", COLUMN_TEXT}, {"count", COLUMN_COUNT}};
    table_builder table =
        table_start(call->job.work.context, columns, ARRAY_LENGTH(columns), counts->columns);
    for (uint32_t column = 0; column < counts->columns; column++) {
        char text[EVENT_PATTERN_TEXT_SIZE];
        event_pattern pattern = call->values->pattern ? call->request.pattern : pattern_of_motif(column);
        table_add_text(&table, event_pattern_text(&pattern, text));
        table_add_row_count(&table, counts, 0, column);
    }
    table_report_graph(&table, call->job.graph, "temporal patterns");
    return table;
}

typedef struct {
    const gmine_graph *graph;
    const event_pattern *pattern;
    table_builder table;
    const row_stream *stream; /* NULL to keep the rows. */
    uint64_t row_count;
} instance_rows;

static gmine_status add_rows(void *state, uint64_t first, const uint32_t *events, uint64_t row_count)
{
    instance_rows *rows = state;
    const gmine_graph *graph = rows->graph;
    const event_pattern *pattern = rows->pattern;
    for (uint64_t row = 0; row < row_count; row++, events += pattern->event_count) {
        uint32_t vertices[MAX_EVENT_ROLES] = {0};
        for (unsigned arc = 0; arc < pattern->event_count; arc++) {
            vertices[pattern->arcs[arc].from] = edge_first(graph->events.ends[first + events[arc]]);
            vertices[pattern->arcs[arc].to] = edge_second(graph->events.ends[first + events[arc]]);
        }
        for (unsigned role = 0; role < pattern->role_count; role++) {
            table_add_name(&rows->table, &graph->ids, graph->slots[vertices[role]]);
        }
        for (unsigned arc = 0; arc < pattern->event_count; arc++) {
            char text[TIME_TEXT_SIZE];
            table_add_text(&rows->table, event_time_text(&graph->events, first + events[arc], text));
        }
    }
    rows->row_count += row_count;
    return pass_rows_on(&rows->table, rows->stream);
}

static table_builder start_instances(gmine_context *context, const event_pattern *pattern)
{
    static const char *const vertex_names[MAX_EVENT_ROLES] = {"v0", "v1", "v2", "v3", "v4", "v5",
                                                              "v6", "v7", "v8", "v9", "v10"};
    table_column columns[MAX_EVENT_ROLES + 1];
    for (unsigned role = 0; role < pattern->role_count; role++) {
        columns[role] = (table_column){vertex_names[role], COLUMN_TEXT};
    }
    columns[pattern->role_count] = (table_column){"t", COLUMN_TEXT};
    return table_start_numbered(context, columns, pattern->role_count + (size_t)1,
                                (column_numbering){pattern->role_count, 0, pattern->event_count});
}

static gmine_status stream_instances(const gmine_graph *graph, const option_values *values,
                                     const row_stream *stream, gmine_table **summary)
{
    temporal_call call;
    char text[EVENT_PATTERN_TEXT_SIZE];
    RETURN_IF_FAILED(begin(graph, values, whole_work(graph->context), &call));
    const event_pattern *pattern = &call.request.pattern;
    instance_rows rows = {graph, pattern, start_instances(graph->context, pattern), stream, 0};
    table_report_graph(&rows.table, graph, NULL);
    table_report_text(&rows.table, "listed", "temporal patterns");
    table_report_text(&rows.table, "pattern", event_pattern_text(pattern, text));
    report_rules(&call, &rows.table);
    if (!rows.table.status) {
        rows.table.status =
            list_temporal(&call.job, &call.request, (instance_consumer){add_rows, &rows, values->limit});
    }
    report_run(&call, &rows.table);
    table_report_number(&rows.table, RUN_PREFIX "rows", rows.row_count);
    return table_finish(&rows.table, summary);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    if (values->list) {
        return stream_instances(graph, values, NULL, result);
    }
    temporal_call call;
    row_counts counts = {0};
    gmine_status status = GMINE_OK;
    TRY(begin(graph, values, work, &call));
    TRY(count_temporal(&call.job, &call.request, call.strategy, &counts));
    row_columns columns = {.stem = values->pattern ? "v" : "p",
                           .counted = "temporal patterns at each vertex"};
    table_builder table = values->per ? tabulate_row_counts(&call.job, ROWS_OF_VERTICES, &counts,
                                                            (shown_columns){.shown = counts.columns}, columns)
                                      : tabulate_totals(&call, &counts);
    report_rules(&call, &table);
    report_run(&call, &table);
    TRY(table_finish(&table, result));
    TRY(plot_to_file(graph->context, values->plot, result));
done:
    row_counts_free(&counts);
    return status;
}

const job_definition temporal_job = {.name = "temporal",
                                     .check = check,
                                     .run = run,
                                     .stream = stream_instances,
                                     .streams_only_lists = true,
                                     .divides = true};

gmine_status gmine_count_temporal(const gmine_graph *graph, const char *const *options, gmine_table **counts)
{
    return job_call(&temporal_job, graph, (job_arguments){0}, options, counts);
}

gmine_status gmine_list_temporal(const gmine_graph *graph, const char *pattern, const char *const *options,
                                 gmine_rows_callback callback, void *user, gmine_table **summary)
{
    return job_stream(&temporal_job, graph, (job_arguments){.pattern = pattern}, options, callback, user,
                      summary);
}
