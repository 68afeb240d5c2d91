#include "api/jobs/jobs.h"
#include "engine/null/null_graphs.h"
#include "prims/decimal.h"

enum { ROWS_AT_ONCE = 1 << 14 };

typedef struct {
    const gmine_graph *graph;
    bool directed;
    table_builder table;
    const row_stream *stream; /* NULL to keep the rows. */
} edge_table;

static gmine_status check(gmine_context *context, const option_values *values)
{
    if (values->samples - 1 > UINT64_MAX - values->first_sample) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--first and --samples pass the last sample, 2^64 - 1");
    }
    return GMINE_OK;
}

static gmine_status add_edges(void *state, work_unit work, sample_batch batch)
{
    edge_table *e = state;
    const edge_list *edges = batch.edges;
    for (uint64_t row = 0; row < edges->blocks->count; row++) {
        packed_edge ends = edges->blocks->rows[row];
        ends = !e->directed && is_on_second_side(e->graph, edge_first(ends)) ? edge_swap_ends(ends) : ends;
        table_add_number(&e->table, batch.first + 1);
        table_add_name(&e->table, &e->graph->ids, e->graph->slots[edge_first(ends)]);
        table_add_name(&e->table, &e->graph->ids, e->graph->slots[edge_second(ends)]);
        if (row % ROWS_AT_ONCE == ROWS_AT_ONCE - 1) {
            RETURN_IF_FAILED(pass_rows_on(&e->table, e->stream));
            RETURN_IF_FAILED(work_progress(work, null_graph_stage, 0));
        }
    }
    return pass_rows_on(&e->table, e->stream);
}

static gmine_status stream_edges(const gmine_graph *graph, const option_values *values,
                                 const row_stream *stream, gmine_table **result)
{
    static const table_column columns[] = {
        {"sample", COLUMN_NUMBER}, {"source", COLUMN_TEXT}, {"target", COLUMN_TEXT}};
    gmine_context *context = graph->context;
    if (graph->ids.second_side && (values->null == NULL_DEGREES || values->null == NULL_EDGES)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "--null %s would mix the two sides, whose ids cannot be told apart in one column",
                         null_kind_names[values->null]);
    }
    edge_table e = {graph, values->directed, table_start(context, columns, ARRAY_LENGTH(columns), 0), stream};
    null_model model = {0};
    running_job job;
    char digits[COUNT_TEXT_SIZE];
    gmine_status status = GMINE_OK;
    TRY(job_begin(graph, whole_work(context), no_time, &job));
    TRY(null_model_create(graph, (null_kind)values->null, values->directed, &model));
    TRY(job_reconsider(&job, drawing_time(&model, values->samples)));
    table_report_graph(&e.table, graph, NULL);
    table_report_text(&e.table, "null", null_kind_names[model.kind]);
    table_report_text(&e.table, "seed", count_text(values->seed, digits));
    job_announce(&job, job_seconds(&job, drawing_time(&model, values->samples)),
                 "fewer --samples make it shorter");
    TRY(for_each_null_graph(graph, &model,
                            (sample_range){values->seed, values->first_sample - 1, values->samples}, job.work,
                            (null_graph_sink){add_edges, &e, 1, true}));
    run_report report = job_report(&job, STRATEGY_AUTO);
    report.strategy = NULL;
    table_report_run(&e.table, &report);
done:
    null_model_free(&model);
    e.table.status = status ? status : e.table.status;
    return table_finish(&e.table, result);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    (void)work;
    return stream_edges(graph, values, NULL, result);
}

const job_definition null_graphs_job = {
    .name = "null-graphs", .check = check, .run = run, .stream = stream_edges, .needs_one_graph = true};

gmine_status gmine_draw_null_graphs(const gmine_graph *graph, const char *const *options, gmine_table **edges)
{
    return job_call(&null_graphs_job, graph, (job_arguments){0}, options, edges);
}
