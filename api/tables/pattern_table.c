#include "api/tables/pattern_table.h"

#include "api/tables/estimate_table.h"
#include "api/tables/graph_table.h"
#include "engine/runtime/host_memory.h"
#include "io/table/label_row.h"
#include "io/table/table_builder.h"

static const table_column columns[] = {{"size", COLUMN_NUMBER},
                                       {"name", COLUMN_TEXT},
                                       {"pattern", COLUMN_TEXT},
                                       {"count", COLUMN_COUNT},
                                       {"labels", COLUMN_TEXT}};

typedef struct {
    table_cell size, name, edges, labels;
} pattern_cells;

/* Millions of labelled rows may share a few shapes, so `cells` holds those of the row before. `labels` is
 * NULL, or room for them. */
static void find_cells(table_builder *table, const gmine_graph *graph, const census_row *row, bool is_first,
                       bool directed, char *labels, pattern_cells *cells)
{
    if (is_first || row->pattern.arcs != row[-1].pattern.arcs) {
        char text[PATTERN_TEXT_SIZE];
        pattern_text(&row->pattern, directed, text);
        cells->size = row->pattern.size;
        cells->name =
            table_text_cell(table, directed ? triad_name(&row->pattern) : pattern_name(&row->pattern));
        cells->edges = table_text_cell(table, text);
    }
    if (labels) {
        write_label_row(&graph->label_names, row->pattern.labels, row->pattern.size, labels);
        cells->labels = table_text_cell(table, labels);
    }
}

static void add_shape(table_builder *table, const pattern_cells *cells)
{
    table_add_cell(table, cells->size);
    table_add_cell(table, cells->name);
    table_add_cell(table, cells->edges);
}

gmine_status pattern_table(const gmine_graph *graph, census_result *census, pattern_columns kind,
                           gmine_table **result)
{
    char *labels = NULL;
    gmine_status status = GMINE_OK;
    TRY(kind.labelled ? allocate_label_row(graph, &labels) : GMINE_OK);
    table_builder table = start_counts(graph->context, columns, ARRAY_LENGTH(columns) - !kind.labelled,
                                       census->row_count, kind.goal);
    pattern_cells cells = {0};
    for (size_t i = 0; i < census->row_count; i++) {
        const census_row *row = &census->rows[i];
        find_cells(&table, graph, row, i == 0, kind.directed, labels, &cells);
        add_shape(&table, &cells);
        if (kind.estimated) {
            table_add_estimate(&table, kind.estimated->estimates[i]);
        } else {
            table_add_count(&table, row->count);
        }
        if (labels) {
            table_add_cell(&table, cells.labels);
        }
    }
    table_report_graph(&table, graph, kind.counted);
    table_report_run(&table, &census->run);
    if (kind.estimated) {
        table_report_sampling(&table, kind.goal, kind.estimated->summary, kind.estimated->most_unseen);
    }
    status = table_finish(&table, result);
done:
    host_free(labels);
    host_free(census->rows);
    *census = (census_result){0};
    return status;
}

typedef struct {
    const gmine_graph *graph;
    const graph_censuses *found;
    table_builder table;
    pattern_cells *cells; /* By pattern. */
    uint64_t *places;
    size_t complete; /* The patterns of the sizes that have a row for each, zeros included, come first. */
    bool labelled;
} graph_rows;

static void add_graph_row(graph_rows *rows, table_cell name, graph_count counted)
{
    table_add_cell(&rows->table, name);
    add_shape(&rows->table, &rows->cells[counted.pattern]);
    table_add_count(&rows->table, counted.count);
    if (rows->labelled) {
        table_add_cell(&rows->table, rows->cells[counted.pattern].labels);
    }
    if (rows->places) {
        *rows->places++ = (uint64_t)counted.graph * rows->found->patterns.row_count + counted.pattern;
    }
}

/* A graph with no pattern at all gets a row of 0 for the first. */
static uint64_t add_graph_rows(graph_rows *rows, uint32_t graph, uint64_t next)
{
    const graph_count *counts = rows->found->counts;
    uint64_t end = rows->found->count;
    table_cell name = table_name_cell(&rows->table, &rows->graph->collection.names, graph);
    bool is_empty = (next == end || counts[next].graph != graph) && rows->found->patterns.row_count;
    for (uint32_t pattern = 0; pattern < max_u64(rows->complete, is_empty); pattern++) {
        bool occurs = next < end && counts[next].graph == graph && counts[next].pattern == pattern;
        add_graph_row(rows, name, occurs ? counts[next++] : (graph_count){0, graph, pattern});
    }
    for (; next < end && counts[next].graph == graph; next++) {
        add_graph_row(rows, name, counts[next]);
    }
    return next;
}

gmine_status pattern_table_by_graph(const gmine_graph *graph, const census_request *request,
                                    const graph_censuses *found, const char *counted, gmine_table **result)
{
    const pattern_tally *patterns = &found->patterns;
    graph_rows rows = {
        graph, found,
        start_graph_table(graph, columns, ARRAY_LENGTH(columns) - !request->labelled, patterns->row_count),
        .labelled = request->labelled};
    char *labels = NULL;
    gmine_status status = GMINE_OK;
    TRY(request->labelled ? allocate_label_row(graph, &labels) : GMINE_OK);
    TRY(HOST_ALLOCATE(graph->context, rows.cells, patterns->row_count));
    for (size_t i = 0; i < patterns->row_count; i++) {
        rows.cells[i] = rows.cells[i ? i - 1 : 0];
        find_cells(&rows.table, graph, &patterns->rows[i], !i, request->directed, labels, &rows.cells[i]);
        rows.complete += census_is_complete(request, patterns->rows[i].pattern.size);
    }
    if (rows.complete < patterns->row_count) {
        rows.places =
            table_add_places(&rows.table, found->count + graph->collection.count * (rows.complete + 1));
    }
    uint64_t next = 0;
    for (uint32_t g = 0; g < graph->collection.count && !rows.table.status; g++) {
        next = add_graph_rows(&rows, g, next);
    }
    table_report_graph(&rows.table, graph, counted_at_each(counted, "in each graph").text);
    table_report_run(&rows.table, &found->run);
done:
    host_free(labels);
    host_free(rows.cells);
    rows.table.status = status ? status : rows.table.status;
    return table_finish(&rows.table, result);
}
