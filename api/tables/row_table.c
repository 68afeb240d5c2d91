#include "api/tables/row_table.h"

#include "engine/runtime/host_memory.h"

static table_builder start_table(const gmine_graph *graph, row_kind kind, row_columns counts)
{
    table_column columns[5] = {graph_column};
    size_t count = is_collection(graph);
    columns[count] = (table_column){kind == ROWS_OF_VERTICES ? "vertex" : "source", COLUMN_TEXT};
    columns[count + 1] = (table_column){"target", COLUMN_TEXT};
    count += id_columns(kind);
    columns[count] = (table_column){"count", COLUMN_COUNT};
    count += counts.has_sum;
    columns[count] = (table_column){counts.stem, COLUMN_COUNT};
    table_builder table = table_start_numbered(
        graph->context, columns, count + 1, (column_numbering){count, counts.first_number, counts.numbered});
    table_end_in_array(&table, counts.has_sum + counts.numbered);
    return table;
}

/* Each name is stored once, however many rows show it. Small consecutive ids are their own cells. */
static gmine_status find_id_cells(const gmine_graph *graph, table_builder *table, table_cell **cells)
{
    if (!graph->ids.values && graph->ids.first <= UINT32_MAX) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *cells, graph->facts.vertex_count));
    table_cell *ids = *cells;
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        ids[vertex] = table_name_cell(table, &graph->ids, graph->slots[vertex]);
    }
    return table->status;
}

static gmine_status find_graph_cells(const gmine_graph *graph, table_builder *table, table_cell **cells)
{
    uint32_t *graphs = NULL;
    table_cell *names = NULL;
    gmine_status status = GMINE_OK;
    TRY(graphs_of_vertices(graph, &graphs));
    TRY(HOST_ALLOCATE(graph->context, names, graph->collection.count));
    TRY(HOST_ALLOCATE(graph->context, *cells, graph->facts.vertex_count));
    for (uint32_t g = 0; g < graph->collection.count; g++) {
        names[g] = table_name_cell(table, &graph->collection.names, g);
    }
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        (*cells)[vertex] = names[graphs[vertex]];
    }
    status = table->status;
done:
    host_free(graphs);
    host_free(names);
    return status;
}

static gmine_status widen(void *user, const char *digits, table_cell *cell)
{
    table_builder *table = user;
    *cell = table_digits_cell(table, digits);
    return table->status;
}

table_builder fill_row_table(const gmine_graph *graph, row_kind kind, row_columns columns,
                             gmine_status (*fill)(const void *state, const row_table *rows),
                             const void *state)
{
    table_builder table = start_table(graph, kind, columns);
    table_cell *cells = table_add_rows(&table, table_rows_of(&graph->facts, kind));
    table_cell *ids = NULL;
    table_cell *graphs = NULL;
    gmine_status status = GMINE_OK;
    TRY(table.status);
    TRY(find_id_cells(graph, &table, &ids));
    TRY(is_collection(graph) ? find_graph_cells(graph, &table, &graphs) : GMINE_OK);
    TRY(fill(state, &(row_table){cells, ids, graphs, widen, &table}));
    table_report_graph(&table, graph, columns.counted);
done:
    host_free(ids);
    host_free(graphs);
    table.status = status != GMINE_OK ? status : table.status;
    return table;
}

typedef struct {
    const running_job *job;
    row_kind kind;
    const row_counts *counts;
    shown_columns shown;
} finished_counts;

static gmine_status deliver(const void *state, const row_table *rows)
{
    const finished_counts *finished = state;
    return row_counts_deliver(finished->job, finished->kind, finished->counts, finished->shown, rows);
}

table_builder tabulate_row_counts(const running_job *job, row_kind kind, const row_counts *counts,
                                  shown_columns shown, row_columns columns)
{
    columns.has_sum = true;
    columns.numbered = shown.shown;
    return fill_row_table(job->graph, kind, columns, deliver, &(finished_counts){job, kind, counts, shown});
}
