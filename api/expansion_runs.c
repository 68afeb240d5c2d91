/* Running a user's expansion: aggregated, counted or listed. */
#include <math.h>

#include "arguments.h"
#include "pattern_table.h"
#include "table_builder.h"
#include "user_expansion.h"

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
static gmine_status run(gmine_expansion *expansion, const expansion_program *program, running_job *job,
                        pattern_tally *counts)
{
    gmine_graph *graph = expansion->graph;
    if (!expansion->program.step_count) {
        return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT, "the expansion has no step");
    }
    RETURN_IF_FAILED(refuse_if_cancelled(graph->context));
    RETURN_IF_FAILED(job_begin(graph, needs_gpu(program) ? INFINITY : 0, job));
    if (needs_gpu(program) && !graph->cuda) {
        return SET_ERROR(graph->context, GMINE_ERROR_DEVICE,
                         "a device filter needs a GPU, and this graph is on the CPU");
    }
    expansion_estimate estimate;
    RETURN_IF_FAILED(expansion_estimate_work(job, program, counts, &estimate));
    RETURN_IF_FAILED(job_reconsider(job, expansion_core_seconds(estimate.tests)));
    job_announce(job, expansion_seconds(job, estimate.tests),
                 expansion->program.visitor_count ? "filters may shorten that" : "");
    return expansion_run(job, program, &estimate, counts);
}

gmine_status gmine_expansion_aggregate(gmine_expansion *expansion, gmine_table **counts)
{
    CLEAR_OUT(counts);
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, counts);
    running_job job;
    pattern_tally tally = {0};
    census_result census;
    gmine_status status = GMINE_OK;
    TRY(run(expansion, &expansion->program, &job, &tally));
    TRY(census_finish(&job, STRATEGY_EXPAND, &tally, &census));
    TRY(pattern_table(expansion->graph, &census,
                      (pattern_columns){expansion->directed, expansion->program.by_labels, "embeddings"},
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
    gmine_rows_callback callback;
    void *user;
} listing;

static gmine_status tabulate_rows(const gmine_expansion *expansion, const flat_rows *rows, uint64_t first,
                                  uint64_t end, gmine_table **result)
{
    static const char *const names[MAX_PATTERN_SIZE] = {"v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7"};
    bool has_patterns = expansion->edge_steps > 1;
    table_column columns[MAX_PATTERN_SIZE + 1];
    for (unsigned position = 0; position < rows->width; position++) {
        columns[position] = (table_column){names[position], COLUMN_TEXT};
    }
    columns[rows->width] = (table_column){"pattern", COLUMN_TEXT};
    const gmine_graph *graph = expansion->graph;
    table_builder table = table_start(graph->context, columns, rows->width + has_patterns, end - first);
    for (uint64_t row = first; row < end; row++) {
        for (unsigned position = 0; position < rows->width; position++) {
            uint32_t rank = rows->vertices[row * rows->width + position];
            char scratch[GMINE_SCRATCH_SIZE];
            if (rank != NO_VERTEX && names_are_numbers(&graph->ids)) {
                table_add_number(&table, name_number(&graph->ids, graph->host.slots[rank]));
            } else {
                table_add_text(&table, rank == NO_VERTEX ? "" : gmine_graph_vertex_id(graph, rank, scratch));
            }
        }
        if (has_patterns) {
            char edges[PATTERN_TEXT_SIZE];
            pattern_text(&(pattern_id){.arcs = rows->arcs[row]}, expansion->directed, edges);
            table_add_text(&table, edges);
        }
    }
    return table_finish(&table, result);
}

static gmine_status list_rows(void *opaque, const flat_rows *rows, const device_handles *handles)
{
    (void)handles;
    const listing *list = opaque;
    gmine_context *context = list->expansion->graph->context;
    for (uint64_t first = 0; first < rows->count; first += ROWS_PER_CALLBACK) {
        gmine_table *table = NULL;
        RETURN_IF_FAILED(context_progress(context, "expanding", (double)first / (double)rows->count));
        RETURN_IF_FAILED(tabulate_rows(list->expansion, rows, first,
                                       min_u64(rows->count, first + ROWS_PER_CALLBACK), &table));
        int stop = list->callback(list->user, table);
        gmine_table_free(table);
        if (stop) {
            return SET_ERROR(context, GMINE_CANCELLED, "cancelled by the callback");
        }
    }
    return GMINE_OK;
}

gmine_status gmine_expansion_list(gmine_expansion *expansion, gmine_rows_callback callback, void *user)
{
    gmine_context *context = context_of_expansion(expansion);
    REQUIRE(context, callback);
    listing list = {expansion, callback, user};
    expansion_program program = expansion->program;
    program.visitors[program.visitor_count++] =
        (batch_visitor){program.step_count - 1, false, list_rows, &list};
    running_job job;
    return context_end_call(context, run(expansion, &program, &job, NULL));
}
