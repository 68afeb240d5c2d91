#include <inttypes.h>

#include "engine/jobs/frequent/frequent.h"

#include "api/jobs/jobs.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"

typedef struct {
    const gmine_graph *graph;
    table_builder table;
    uint64_t max_edges;
    bool reached_size_limit;
    char *labels;
    const row_stream *stream; /* NULL to keep all rows in the table. */
} found_patterns;

static gmine_status check(gmine_context *context, const option_values *values)
{
    return frequent_check(
        context, &(frequent_request){.min_support = values->min_support, .max_edges = values->max_edges});
}

static gmine_status add_level(void *user, const pattern_tally *patterns)
{
    found_patterns *found = user;
    for (size_t i = 0; i < patterns->row_count; i++) {
        const pattern_id *pattern = &patterns->rows[i].pattern;
        char edges[PATTERN_TEXT_SIZE];
        pattern_text(pattern, false, edges);
        write_label_row(&found->graph->label_names, pattern, found->labels);
        table_add_number(&found->table, count_ones(pattern->arcs) / 2);
        table_add_text(&found->table, edges);
        table_add_text(&found->table, found->labels);
        table_add_count(&found->table, patterns->rows[i].count);
        found->reached_size_limit |=
            pattern->size == MAX_PATTERN_SIZE && count_ones(pattern->arcs) / 2 < found->max_edges;
    }
    return pass_rows_on(&found->table, found->stream);
}

static gmine_status stream_levels(const gmine_graph *graph, const option_values *values,
                                  const row_stream *stream, gmine_table **result)
{
    static const table_column columns[] = {{"edges", COLUMN_NUMBER},
                                           {"pattern", COLUMN_TEXT},
                                           {"labels", COLUMN_TEXT},
                                           {"support", COLUMN_COUNT}};
    found_patterns found = {.graph = graph, .max_edges = values->max_edges, .stream = stream};
    frequent_request request = {values->min_support, values->max_edges, add_level, &found};
    run_report report;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, found.labels, label_row_bytes(graph)));
    found.table = table_start(graph->context, columns, ARRAY_LENGTH(columns), 0);
    table_report_graph(&found.table, graph, "the vertices that support each pattern");
    if (found.table.status == GMINE_OK) {
        found.table.status = frequent_run(graph, &request, whole_work(graph->context), &report);
    }
    if (found.table.status == GMINE_OK) {
        table_report_run(&found.table, &report);
    }
    if (found.table.status == GMINE_OK && found.reached_size_limit) {
        context_tell(graph->context, GMINE_WARNING,
                     "patterns grow to at most %d vertices, and some of that size are frequent; any larger "
                     "ones of up to %" PRIu64 " edges are left out",
                     MAX_PATTERN_SIZE, values->max_edges);
    }
    host_free(found.labels);
    return table_finish(&found.table, result);
}

static gmine_status run(const gmine_graph *graph, const option_values *values, work_unit work,
                        gmine_table **result)
{
    (void)work;
    return stream_levels(graph, values, NULL, result);
}

const job_definition frequent_job = {.name = "frequent", .check = check, .run = run, .stream = stream_levels};

gmine_status gmine_find_frequent(const gmine_graph *graph, uint64_t min_support, const char *const *options,
                                 gmine_table **patterns)
{
    return job_call(&frequent_job, graph, (job_arguments){.min_support = &min_support}, options, patterns);
}
