#include <inttypes.h>

#include "engine/jobs/frequent/frequent.h"

#include "api/jobs/jobs.h"
#include "api/tables/substructure_table.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"

typedef struct {
    const gmine_graph *graph;
    table_builder table;
    const row_stream *stream;               /* NULL to keep all rows in the table. */
    uint64_t label_bytes, edge_label_bytes; /* For each label in `text`. */
    char *text;
    uint64_t capacity;
} found_patterns;

/* A share is rounded up. */
static frequent_request request_for(const option_values *values, uint64_t whole)
{
    support_threshold support = values->min_support;
    uint64_t min_support =
        support.billionths ? max_u64(1, divide_up(support.billionths * whole, WHOLE_SHARE)) : support.count;
    return (frequent_request){
        .min_support = min_support, .max_edges = values->max_edges, .directed = values->directed};
}

static gmine_status check(gmine_context *context, const option_values *values)
{
    frequent_request request = request_for(values, 0);
    return frequent_check(context, &request);
}

static gmine_status add_pattern(void *user, const query_graph *pattern, uint64_t support)
{
    found_patterns *found = user;
    const gmine_graph *graph = found->graph;
    uint64_t bytes =
        max_u64(pattern->size * found->label_bytes, pattern->edge_count * found->edge_label_bytes);
    RETURN_IF_FAILED(
        HOST_GROW(graph->context, found->text, found->capacity, max_u64(bytes, QUERY_TEXT_SIZE)));
    table_add_number(&found->table, pattern->edge_count);
    query_text(pattern, found->text);
    table_add_text(&found->table, found->text);
    write_label_row(&graph->label_names, pattern->labels, pattern->size, found->text);
    table_add_text(&found->table, graph->facts.label_count ? found->text : "");
    table_add_count(&found->table, support);
    if (graph->edge_labels.count) {
        uint32_t labels[MAX_QUERY_EDGES];
        for (uint32_t i = 0; i < pattern->edge_count; i++) {
            labels[i] = pattern->edges[i].label;
        }
        write_label_row(&graph->edge_labels.names, labels, pattern->edge_count, found->text);
        table_add_text(&found->table, found->text);
    }
    return found->table.status;
}

static gmine_status end_level(void *user)
{
    found_patterns *found = user;
    return pass_rows_on(&found->table, found->stream);
}

static gmine_status stream_levels(const gmine_graph *graph, const option_values *values,
                                  const row_stream *stream, gmine_table **result)
{
    uint32_t whole = is_collection(graph) ? graph->collection.count : graph->facts.vertex_count;
    frequent_request request = request_for(values, whole);
    if (values->min_support.billionths) {
        context_tell(graph->context, GMINE_NOTE, "the least support is %" PRIu64 " of the %" PRIu32 " %s",
                     request.min_support, whole, is_collection(graph) ? "graphs" : "vertices");
    }
    if (is_collection(graph)) {
        return tabulate_substructures(graph, &request, values->list_graphs, stream, result);
    }
    found_patterns found = {.graph = graph,
                            .stream = stream,
                            .label_bytes = label_cell_bytes(&graph->label_names, graph->facts.label_count),
                            .edge_label_bytes =
                                label_cell_bytes(&graph->edge_labels.names, graph->edge_labels.count)};
    request.on_pattern = add_pattern;
    request.on_level_end = end_level;
    request.user = &found;
    run_report report;
    found.table = table_start(graph->context, frequent_columns,
                              ARRAY_LENGTH(frequent_columns) - !graph->edge_labels.count, 0);
    table_report_graph(&found.table, graph, "the vertices that support each pattern");
    if (found.table.status == GMINE_OK) {
        found.table.status = frequent_run(graph, &request, whole_work(graph->context), &report);
    }
    if (found.table.status == GMINE_OK) {
        table_report_run(&found.table, &report);
    }
    host_free(found.text);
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
