#include "engine/match/label_index.h"

#include "engine/graph/job_memory.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

enum { VERTICES_PER_THREAD = 1 << 12 };

typedef struct {
    const csr_view *lists;
    const label_index *by_label;
} reordering;

gmine_status label_index_create(const gmine_graph *graph, label_index *by_label)
{
    uint32_t vertices = graph->facts.vertex_count;
    *by_label = (label_index){.label_count = graph->facts.label_count};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, by_label->starts, (uint64_t)by_label->label_count + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, by_label->renumbered, vertices));
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        by_label->starts[graph->labels[vertex]]++;
    }
    for (uint32_t label = 0; label < by_label->label_count; label++) {
        by_label->starts[label + 1] += by_label->starts[label];
    }
    for (uint32_t vertex = vertices; vertex--;) {
        by_label->renumbered[vertex] = --by_label->starts[graph->labels[vertex]];
    }
    return GMINE_OK;
}

static gmine_status list_worker(task_claim *claim, void *shared)
{
    const csr_view *lists = ((const reordering *)shared)->lists;
    const label_index *by_label = ((const reordering *)shared)->by_label;
    for (uint64_t vertex = 0; next_task(claim, &vertex);) {
        uint32_t *list = by_label->graph.neighbours + by_label->graph.offsets[by_label->renumbered[vertex]];
        uint32_t degree = degree_of(lists, (uint32_t)vertex);
        for (uint32_t i = 0; i < degree; i++) {
            list[i] = by_label->renumbered[lists->neighbours[lists->offsets[vertex] + i]];
        }
        sort_u32(list, degree);
    }
    return GMINE_OK;
}

gmine_status label_index_add_lists(const gmine_graph *graph, work_unit work, label_index *by_label)
{
    gmine_context *context = graph->context;
    label_ordered_csr *ordered = &by_label->graph;
    csr_view lists;
    gmine_status status = GMINE_OK;
    TRY(host_lists_copy(graph, WITH_NEIGHBOURS, &lists));
    *ordered = (label_ordered_csr){.vertex_count = lists.vertex_count, .edge_count = lists.edge_count};
    TRY(HOST_ALLOCATE(context, ordered->offsets, (uint64_t)lists.vertex_count + 1));
    TRY(HOST_ALLOCATE(context, ordered->neighbours, 2 * lists.edge_count));
    for (uint32_t vertex = 0; vertex < lists.vertex_count; vertex++) {
        ordered->offsets[by_label->renumbered[vertex] + 1] = degree_of(&lists, vertex);
    }
    for (uint32_t vertex = 0; vertex < lists.vertex_count; vertex++) {
        ordered->offsets[vertex + 1] += ordered->offsets[vertex];
    }
    TRY(run_tasks(work, "grouping by label", lists.vertex_count, VERTICES_PER_THREAD, list_worker,
                  &(reordering){&lists, by_label}));
done:
    host_lists_free(&lists);
    return status;
}

void label_index_free(label_index *by_label)
{
    host_free(by_label->starts);
    host_free(by_label->renumbered);
    host_free(by_label->graph.offsets);
    host_free(by_label->graph.neighbours);
    *by_label = (label_index){0};
}
