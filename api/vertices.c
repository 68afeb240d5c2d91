/* What a graph is made of, as tables. */
#include "api/arguments.h"
#include "api/options/options.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/host_memory.h"
#include "io/table/table_builder.h"
#include "prims/host_sort.h"

/* Rising. */
static gmine_status list_slots(const gmine_graph *graph, uint32_t **slots)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *slots, graph->facts.vertex_count));
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        (*slots)[vertex] = graph->slots[vertex];
    }
    sort_u32(*slots, graph->facts.vertex_count);
    return GMINE_OK;
}

static gmine_status list_vertices(const gmine_graph *graph, const uint32_t *slots, gmine_table **vertices)
{
    const table_column columns[] = {graph_column, {"vertex", COLUMN_TEXT}};
    uint32_t count = graph->facts.vertex_count;
    table_builder table =
        table_start(graph->context, columns + !is_collection(graph), 1U + is_collection(graph), count);
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        table_add_graph_of_slot(&table, graph, *slot);
        table_add_name(&table, &graph->ids, *slot);
    }
    table_report_graph(&table, graph, NULL);
    return table_finish(&table, vertices);
}

/* `rows` are those of the lower end and of the higher. */
static void add_edge(table_builder *table, const gmine_graph *graph, const uint64_t rows[2], uint32_t item)
{
    for (unsigned turns = 0; turns < 2; turns++) {
        if (graph->facts.directed ? arcs_of_item(item) & (turns ? ARC_BACKWARD : ARC_FORWARD)
                                  : rows[turns] < rows[!turns]) {
            table_add_number(table, rows[turns]);
            table_add_number(table, rows[!turns]);
            if (graph->edge_labels.count) {
                table_add_name(table, &graph->edge_labels.names, label_of_item(item));
            }
        }
    }
}

static gmine_status list_edges(const gmine_graph *graph, const uint32_t *slots, gmine_table **edges)
{
    static const table_column columns[] = {
        {"source", COLUMN_NUMBER}, {"target", COLUMN_NUMBER}, {"label", COLUMN_TEXT}};
    const edge_label_table *labels = &graph->edge_labels;
    table_builder table =
        table_start(graph->context, columns, ARRAY_LENGTH(columns) - !labels->count, graph->facts.edge_count);
    csr_view lists = {0};
    gmine_status status = host_lists_borrow(
        graph, WITH_OFFSETS | WITH_OUT_NEIGHBOURS | (graph->facts.directed ? WITH_DIRECTIONS : 0), &lists);
    table.status = status ? status : table.status;
    for (uint32_t lower = 0; !table.status && lower < lists.vertex_count; lower++) {
        for (uint64_t edge = lists.out_offsets[lower], arc = first_out_arc(&lists, lower);
             edge < lists.out_offsets[lower + 1]; edge++, arc++) {
            const uint64_t rows[] = {
                lower_bound_u32(slots, lists.vertex_count, graph->slots[lower]),
                lower_bound_u32(slots, lists.vertex_count, graph->slots[lists.out_neighbours[edge]])};
            if (!labels->count) {
                add_edge(&table, graph, rows, graph->facts.directed ? lists.directions[arc] : 0);
            }
            for (uint64_t i = labels->count ? labels->starts[edge] : 0;
                 labels->count && i < labels->starts[edge + 1]; i++) {
                add_edge(&table, graph, rows, labels->items[i]);
            }
        }
    }
    host_lists_return(graph, &lists);
    table_report_graph(&table, graph, NULL);
    return table_finish(&table, edges);
}

static gmine_status list_graphs(const gmine_graph *graph, const uint32_t *slots, gmine_table **graphs)
{
    (void)slots;
    const table_column columns[] = {graph_column, {"vertices", COLUMN_NUMBER}};
    const graph_collection *all = &graph->collection;
    table_builder table = table_start(graph->context, columns, ARRAY_LENGTH(columns), all->count);
    for (uint32_t g = 0; g < all->count; g++) {
        table_add_name(&table, &all->names, g);
        table_add_number(&table, all->first_slots[g + 1] - all->first_slots[g]);
    }
    table_report_graph(&table, graph, NULL);
    return table_finish(&table, graphs);
}

static gmine_status list_parts(const gmine_graph *graph, const char *scope, const char *const *options,
                               gmine_status (*list)(const gmine_graph *, const uint32_t *, gmine_table **),
                               gmine_table **rows)
{
    CLEAR_OUT(rows);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, rows);
    option_values values;
    uint32_t *slots = NULL;
    gmine_status status = GMINE_OK;
    TRY(options_read(context, scope, options, &values));
    TRY(list_slots(graph, &slots));
    TRY(list(graph, slots, rows));
done:
    host_free(slots);
    return context_end_call(context, status);
}

gmine_status gmine_graph_vertices(const gmine_graph *graph, const char *const *options,
                                  gmine_table **vertices)
{
    return list_parts(graph, "vertices", options, list_vertices, vertices);
}

gmine_status gmine_graph_edges(const gmine_graph *graph, const char *const *options, gmine_table **edges)
{
    return list_parts(graph, "edges", options, list_edges, edges);
}

gmine_status gmine_collection_graphs(const gmine_graph *graph, const char *const *options,
                                     gmine_table **graphs)
{
    return list_parts(graph, "graphs", options, list_graphs, graphs);
}
