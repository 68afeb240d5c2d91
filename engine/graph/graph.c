#include "engine/graph/graph.h"

uint32_t first_vertex_of_degree(const graph_facts *facts, uint64_t degree)
{
    uint32_t run = 0;
    while (run < facts->degree_run_count && facts->degree_runs[run].degree < degree) {
        run++;
    }
    return facts->degree_runs[run].first;
}

gmine_status require_labels(const gmine_graph *graph)
{
    if (graph->facts.label_count || !graph->facts.vertex_count) {
        return GMINE_OK;
    }
    return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                     "the graph has no vertex labels; give them with --vertex-labels, or use a t/v/e file");
}
