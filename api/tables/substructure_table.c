#include "api/tables/substructure_table.h"

#include <string.h>

#include "engine/runtime/host_memory.h"
#include "engine/substructure/substructures.h"
#include "io/table/label_row.h"

/* A pattern extends an earlier one, and so do its cells, of which only the new item is written. */
typedef struct {
    char *text;
    uint64_t starts[MAX_QUERY_EDGES + 1]; /* Of its items. */
    uint64_t capacity, item_bytes;
} growing_cell;

enum { CELL_EDGES, CELL_LABELS, CELL_EDGE_LABELS, CELL_GRAPHS, CELL_COUNT };

typedef struct {
    const gmine_graph *graph;
    const row_stream *stream;
    table_builder table;
    growing_cell cells[CELL_COUNT];
    query_graph last_edge;
} substructure_rows;

/* Gives where to write item `index`, which is then the last. */
static char *start_item(substructure_rows *rows, growing_cell *cell, uint32_t index)
{
    if (HOST_GROW(rows->graph->context, cell->text, cell->capacity, cell->starts[index] + cell->item_bytes)) {
        rows->table.status = GMINE_ERROR_MEMORY;
        return NULL;
    }
    if (index) {
        cell->text[cell->starts[index] - 1] = ',';
    }
    return cell->text + cell->starts[index];
}

static void end_item(growing_cell *cell, uint32_t index)
{
    cell->starts[index + 1] = cell->starts[index] + strlen(cell->text + cell->starts[index]) + 1;
}

static void put_label(substructure_rows *rows, growing_cell *cell, const name_table *names, uint32_t index,
                      uint32_t label)
{
    char *item = start_item(rows, cell, index);
    if (item) {
        write_label_row(names, &label, 1, item);
        end_item(cell, index);
    }
}

static gmine_status add_pattern(void *user, const query_graph *pattern, uint64_t support,
                                const uint32_t *graphs)
{
    substructure_rows *rows = user;
    const gmine_graph *graph = rows->graph;
    growing_cell *cells = rows->cells;
    uint32_t last = pattern->edge_count - 1;
    char *item = start_item(rows, &cells[CELL_EDGES], last);
    if (item) {
        rows->last_edge.edges[0] = pattern->edges[last];
        query_text(&rows->last_edge, item);
        end_item(&cells[CELL_EDGES], last);
    }
    for (uint32_t v = last ? pattern->size - 1 : 0; graph->facts.label_count && v < pattern->size; v++) {
        put_label(rows, &cells[CELL_LABELS], &graph->label_names, v, pattern->labels[v]);
    }
    if (graph->edge_labels.count) {
        put_label(rows, &cells[CELL_EDGE_LABELS], &graph->edge_labels.names, last,
                  pattern->edges[last].label);
    }
    RETURN_IF_FAILED(rows->table.status);
    table_add_number(&rows->table, pattern->edge_count);
    table_add_text(&rows->table, cells[CELL_EDGES].text);
    table_add_text(&rows->table, graph->facts.label_count ? cells[CELL_LABELS].text : "");
    table_add_count(&rows->table, support);
    if (graph->edge_labels.count) {
        table_add_text(&rows->table, cells[CELL_EDGE_LABELS].text);
    }
    if (graphs) {
        growing_cell *cell = &cells[CELL_GRAPHS];
        RETURN_IF_FAILED(HOST_GROW(graph->context, cell->text, cell->capacity, support * cell->item_bytes));
        write_label_row(&graph->collection.names, graphs, (uint32_t)support, cell->text);
        table_add_text(&rows->table, cell->text);
    }
    return rows->table.status;
}

static gmine_status pass_rows(void *user)
{
    substructure_rows *rows = user;
    RETURN_IF_FAILED(pass_rows_on(&rows->table, rows->stream));
    return context_progress(rows->graph->context, "growing patterns", 0);
}

static void start_rows(substructure_rows *rows, bool directed, bool lists_graphs)
{
    const gmine_graph *graph = rows->graph;
    table_column columns[ARRAY_LENGTH(frequent_columns) + 1];
    size_t count = ARRAY_LENGTH(frequent_columns) - !graph->edge_labels.count;
    memcpy(columns, frequent_columns, sizeof frequent_columns);
    columns[count] = (table_column){"graphs", COLUMN_TEXT};
    rows->table = table_start(graph->context, columns, count + lists_graphs, 0);
    table_report_graph(&rows->table, graph, "the graphs that hold each pattern");
    rows->cells[CELL_EDGES].item_bytes = QUERY_TEXT_SIZE;
    rows->cells[CELL_LABELS].item_bytes = label_cell_bytes(&graph->label_names, graph->facts.label_count);
    rows->cells[CELL_EDGE_LABELS].item_bytes =
        label_cell_bytes(&graph->edge_labels.names, graph->edge_labels.count);
    rows->cells[CELL_GRAPHS].item_bytes = label_cell_bytes(&graph->collection.names, graph->collection.count);
    query_start(&rows->last_edge, directed);
    rows->last_edge.edge_count = 1;
}

gmine_status tabulate_substructures(const gmine_graph *graph, const frequent_request *request,
                                    bool lists_graphs, const row_stream *stream, gmine_table **result)
{
    gmine_context *context = graph->context;
    if (context->settings.strategy == STRATEGY_EXPAND) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy expand does not apply to frequent in a collection");
    }
    substructure_rows *rows = NULL;
    running_job job;
    reached_limits reached = {0};
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, rows, 1));
    rows->graph = graph;
    rows->stream = stream;
    start_rows(rows, request->directed, lists_graphs);
    TRY(rows->table.status);
    TRY(job_begin(graph, whole_work(context), no_time, &job));
    TRY(find_substructures(graph,
                           &(substructure_request){request->min_support, request->max_edges,
                                                   request->directed, lists_graphs, add_pattern, pass_rows,
                                                   rows},
                           job.work, &reached));
    tell_of_limits(context, reached.edges ? request->max_edges : 0, reached.size ? MAX_QUERY_SIZE : 0);
    run_report report = job_report(&job, STRATEGY_PLAN);
    /* Wherever the graph is, this ran on the CPU. */
    (void)snprintf(report.device, sizeof report.device, "cpu");
    report.memory_mode = "host";
    table_report_run(&rows->table, &report);
done:
    rows->table.status = status ? status : rows->table.status;
    status = table_finish(&rows->table, result);
    for (unsigned cell = 0; cell < CELL_COUNT; cell++) {
        host_free(rows->cells[cell].text);
    }
    host_free(rows);
    return status;
}
