/* Running a user's expansion: aggregated, counted or listed. */
#include <math.h>

#include "api/arguments.h"
#include "api/tables/pattern_table.h"
#include "api/user_expansion.h"
#include "io/table/row_stream.h"

enum { ROWS_PER_CALLBACK = 1 << 14 };

static bool needs_gpu(const expansion_program *program)
{
    for (unsigned i = 0; i < program->visitor_count; i++) {
        if (program->visitors[i].on_device) {
            return true;
        }
    }
    return false;
}

/* With NULL counts, nothing is aggregated. */
static gmine_status run(gmine_expansion *expansion, expansion_program *program, running_job *job,
                        pattern_tally *counts)
{
    const gmine_graph *graph = expansion->graph;
    if (!expansion->program.step_count) {
        return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT, "the expansion has no step");
    }
    RETURN_IF_FAILED(refuse_if_cancelled(graph->context));
    graph_start_clock(graph);
    RETURN_IF_FAILED(job_begin(graph, whole_work(graph->context),
                               needs_gpu(program) ? (time_estimate){INFINITY, 0} : no_time, job));
    if (needs_gpu(program) && !ON_GPU(graph)) {
        return SET_ERROR(graph->context, GMINE_ERROR_DEVICE,
                         "a device filter needs a GPU, and this graph is on the CPU");
    }
    return expansion_place_and_run(
        job, program, expansion->program.visitor_count ? "filters may shorten that" : "", counts);
}

gmine_status gmine_expansion_aggregate(gmine_expansion *expansion, gmine_table **counts)
{
    CLEAR_OUT(counts);
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, counts);
    running_job job;
    pattern_tally tally = {0};
    census_result census = {0};
    gmine_status status = GMINE_OK;
    TRY(run(expansion, &expansion->program, &job, &tally));
    TRY(census_finish(&job, STRATEGY_EXPAND, &tally, &census));
    TRY(pattern_table(expansion->graph, &census,
                      (pattern_columns){.directed = expansion->directed,
                                        .labelled = expansion->program.by_labels,
                                        .counted = "embeddings"},
                      counts));
done:
    tally_free(&tally);
    return context_end_call(context, status);
}

gmine_status gmine_expansion_count(gmine_expansion *expansion, uint64_t *count)
{
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, count);
    *count = 0;
    running_job job;
    pattern_tally tally = {0};
    expansion_program program = expansion->program;
    program.by_labels = false;
    gmine_status status = GMINE_OK;
    TRY(run(expansion, &program, &job, &tally));
    count128 sum = 0;
    for (size_t i = 0; i < tally.row_count; i++) {
        sum = count_add(sum, tally.rows[i].count);
    }
    if (sum > UINT64_MAX) {
        TRY(SET_ERROR(context, GMINE_ERROR_OVERFLOW,
                      "the count passes 64 bits; gmine_expansion_aggregate() has its digits"));
    }
    *count = (uint64_t)sum;
done:
    tally_free(&tally);
    return context_end_call(context, status);
}

typedef struct {
    const gmine_expansion *expansion;
    row_stream stream;
} listing;

static gmine_status list_rows(void *opaque, const flat_rows *rows, const device_handles *handles)
{
    (void)handles;
    const listing *list = opaque;
    const gmine_graph *graph = list->expansion->graph;
    bool has_patterns = list->expansion->edge_steps > 1;
    table_builder table = start_listing(graph, rows->width, has_patterns);
    gmine_status status = GMINE_OK;
    for (uint64_t row = 0; row < rows->count; row++) {
        table_add_graph_of_slot(&table, graph, graph->slots[rows->vertices[row * rows->width]]);
        for (unsigned position = 0; position < rows->width; position++) {
            uint32_t vertex = rows->vertices[row * rows->width + position];
            if (vertex == NO_VERTEX) {
                table_add_text(&table, "");
            } else {
                table_add_name(&table, &graph->ids, graph->slots[vertex]);
            }
        }
        if (has_patterns) {
            char edges[PATTERN_TEXT_SIZE];
            pattern_text(&(pattern_id){.arcs = rows->arcs[row]}, list->expansion->directed, edges);
            table_add_text(&table, edges);
        }
        if ((row + 1) % ROWS_PER_CALLBACK == 0 || row + 1 == rows->count) {
            TRY(context_progress(graph->context, "expanding", (double)row / (double)rows->count));
            TRY(pass_rows_on(&table, &list->stream));
        }
    }
done:
    table_discard(&table);
    return status;
}

gmine_status gmine_expansion_list(gmine_expansion *expansion, gmine_rows_callback callback, void *user)
{
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, callback);
    listing list = {expansion, stream_to_user(&(user_stream){context, callback, user})};
    expansion_program program = expansion->program;
    program.visitors[program.visitor_count++] =
        (batch_visitor){program.step_count - 1, false, list_rows, &list};
    running_job job;
    return context_end_call(context, run(expansion, &program, &job, NULL));
}
