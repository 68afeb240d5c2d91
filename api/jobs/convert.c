/* Stores a graph as a .gmg file. */
#include "api/arguments.h"
#include "api/jobs/jobs.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/device_choice.h"
#include "io/gmg/write_stored.h"
#include "io/write/output_file.h"

/* Leaves the cause of GMINE_ERROR_OUTPUT in errno. */
static gmine_status store(FILE *stream, const void *stored_graph)
{
    const gmine_graph *graph = stored_graph;
    csr_view lists = {0};
    gmine_status status = GMINE_OK;
    TRY(ON_GPU(graph) ? require_reachable_gpu(graph->context) : GMINE_OK);
    TRY(host_lists_borrow(
        graph, WITH_NEIGHBOURS | WITH_OUT_NEIGHBOURS | (graph->facts.directed ? WITH_DIRECTIONS : 0),
        &lists));
    TRY(write_stored_graph(graph, &lists, stream));
done:
    host_lists_return(graph, &lists);
    return status;
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    (void)values, (void)work, (void)result;
    return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                     "convert gives a file and no table; call gmine_graph_save() or gmine_run_and_write()");
}

static gmine_status write_bytes(const gmine_graph *graph, FILE *stream, gmine_table **summary)
{
    RETURN_IF_FAILED(store(stream, graph));
    table_builder table = table_start(graph->context, &(table_column){"bytes", COLUMN_TEXT}, 1, 0);
    run_report loading = graph_report(graph);
    table_report_graph(&table, graph, NULL);
    table_report_run(&table, &loading);
    return table_finish(&table, summary);
}

const job_definition convert_job = {.name = "convert", .run = run, .write_bytes = write_bytes};

gmine_status gmine_graph_save(const gmine_graph *graph, const char *path)
{
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, path);
    gmine_status status = refuse_if_cancelled(context);
    return context_end_call(context, status ? status : write_output_file(context, path, store, graph));
}
