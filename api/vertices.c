#include "api/arguments.h"
#include "api/options/options.h"
#include "engine/runtime/host_memory.h"
#include "io/table/table_builder.h"
#include "prims/host_sort.h"

static gmine_status list_vertices(const gmine_graph *graph, gmine_table **vertices)
{
    static const table_column columns[] = {{"vertex", COLUMN_TEXT}};
    uint32_t count = graph->facts.vertex_count;
    uint32_t *slots = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, slots, count));
    for (uint32_t vertex = 0; vertex < count; vertex++) {
        slots[vertex] = graph->slots[vertex];
    }
    sort_u32(slots, count);
    table_builder table = table_start(graph->context, columns, ARRAY_LENGTH(columns), count);
    for (const uint32_t *slot = slots; slot < slots + count; slot++) {
        table_add_name(&table, &graph->ids, *slot);
    }
    host_free(slots);
    table_report_graph(&table, graph, NULL);
    return table_finish(&table, vertices);
}

gmine_status gmine_graph_vertices(const gmine_graph *graph, const char *const *options,
                                  gmine_table **vertices)
{
    CLEAR_OUT(vertices);
    gmine_context *context = graph ? graph->context : NULL;
    REQUIRE(context, vertices);
    option_values values;
    gmine_status status = options_read(context, "vertices", options, &values);
    return context_end_call(context, status ? status : list_vertices(graph, vertices));
}
