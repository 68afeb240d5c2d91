#include "engine/graph/graph.h"

#include <math.h>

#include "engine/runtime/host_memory.h"

gmine_status graph_allocate(gmine_context *context, gmine_graph **graph)
{
    struct {
        gmine_graph graph;
        graph_placement placement;
    } *both = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, both, 1));
    both->graph = (gmine_graph){.context = context, .placement = &both->placement};
    both->placement.settings = context->settings;
    *graph = &both->graph;
    return GMINE_OK;
}

double star_homomorphisms(const graph_facts *facts, unsigned size)
{
    double sum = 0;
    for (const degree_run *run = facts->degree_runs; run < facts->degree_runs + facts->degree_run_count;
         run++) {
        sum += (run[1].first - run->first) * pow(run->degree, size - 1);
    }
    return sum;
}

count128 squared_degrees(const graph_facts *facts)
{
    count128 sum = 0;
    for (const degree_run *run = facts->degree_runs; run < facts->degree_runs + facts->degree_run_count;
         run++) {
        sum += (count128)(run[1].first - run->first) * run->degree * run->degree;
    }
    return sum;
}

uint32_t first_vertex_of_degree(const graph_facts *facts, uint64_t degree)
{
    uint32_t run = 0;
    while (run < facts->degree_run_count && facts->degree_runs[run].degree < degree) {
        run++;
    }
    return facts->degree_runs[run].first;
}

gmine_status vertices_of_slots(const gmine_graph *graph, uint32_t slot_count, uint32_t **vertices)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *vertices, slot_count));
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        (*vertices)[graph->slots[vertex]] = vertex;
    }
    return GMINE_OK;
}

gmine_status graphs_of_vertices(const gmine_graph *graph, uint32_t **graphs)
{
    const uint64_t *starts = graph->collection.first_slots;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, *graphs, graph->facts.vertex_count));
    /* Slots rise among the vertices of one degree, so a graph mostly follows itself. */
    for (uint32_t vertex = 0, last = 0; vertex < graph->facts.vertex_count; vertex++) {
        uint32_t slot = graph->slots[vertex];
        last =
            slot >= starts[last] && slot < starts[last + 1] ? last : graph_of_slot(&graph->collection, slot);
        (*graphs)[vertex] = last;
    }
    return GMINE_OK;
}

gmine_status require_labels(const gmine_graph *graph)
{
    if (graph->facts.label_count || !graph->facts.vertex_count) {
        return GMINE_OK;
    }
    return SET_ERROR(graph->context, GMINE_ERROR_ARGUMENT,
                     "the graph has no vertex labels; give them with --vertex-labels, or use a t/v/e file");
}
