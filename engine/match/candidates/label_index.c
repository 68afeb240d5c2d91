#include "engine/match/candidates/label_index.h"

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/host_memory.h"

static gmine_status sort_by_label(label_index *by_label)
{
    const gmine_graph *graph = by_label->graph;
    uint32_t vertex_count = graph->facts.vertex_count;
    by_label->label_count = max_u32(1, graph->facts.label_count);
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, by_label->starts, (uint64_t)by_label->label_count + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, by_label->vertices, vertex_count));
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++) {
        by_label->starts[graph->labels ? graph->labels[vertex] : 0]++;
    }
    for (uint32_t label = 0; label < by_label->label_count; label++) {
        by_label->starts[label + 1] += by_label->starts[label];
    }
    for (uint32_t vertex = vertex_count; vertex--;) {
        by_label->vertices[--by_label->starts[graph->labels ? graph->labels[vertex] : 0]] = vertex;
    }
    return GMINE_OK;
}

gmine_status label_index_prepare(label_index *by_label)
{
    const gmine_graph *graph = by_label->graph;
    RETURN_IF_FAILED(by_label->starts ? GMINE_OK : sort_by_label(by_label));
    if (by_label->owns_lists) {
        return GMINE_OK;
    }
    by_label->owns_lists = ON_GPU(graph);
    return host_lists_borrow(graph,
                             WITH_NEIGHBOURS | (graph->facts.directed ? WITH_DIRECTIONS : 0) |
                                 (graph->edge_labels.count ? WITH_OUT_NEIGHBOURS : 0),
                             &by_label->lists);
}

void label_index_free(label_index *by_label)
{
    host_free(by_label->starts);
    host_free(by_label->vertices);
    if (by_label->owns_lists) {
        host_lists_free(&by_label->lists);
    }
    *by_label = (label_index){0};
}
