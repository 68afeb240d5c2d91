#include "engine/match/label_index.h"

#include "engine/graph/job_memory.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

enum { VERTICES_PER_THREAD = 1 << 12 };

typedef struct {
    const graph_view *lists;
    const label_groups *groups;
} regrouping;

gmine_status label_groups_create(const gmine_graph *graph, label_groups *groups)
{
    uint32_t vertices = graph->facts.vertex_count;
    *groups = (label_groups){.label_count = graph->facts.label_count};
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, groups->starts, (uint64_t)groups->label_count + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, groups->numbers, vertices));
    for (uint32_t rank = 0; rank < vertices; rank++) {
        groups->starts[graph->host.labels[rank]]++;
    }
    for (uint32_t label = 0; label < groups->label_count; label++) {
        groups->starts[label + 1] += groups->starts[label];
    }
    for (uint32_t rank = vertices; rank--;) {
        groups->numbers[rank] = --groups->starts[graph->host.labels[rank]];
    }
    return GMINE_OK;
}

static gmine_status list_worker(task_claim *claim, void *shared)
{
    const graph_view *lists = ((const regrouping *)shared)->lists;
    const label_groups *groups = ((const regrouping *)shared)->groups;
    for (uint64_t rank = 0; next_task(claim, &rank);) {
        uint32_t *list = groups->graph.neighbours + groups->graph.offsets[groups->numbers[rank]];
        uint32_t degree = degree_of(lists, (uint32_t)rank);
        for (uint32_t i = 0; i < degree; i++) {
            list[i] = groups->numbers[lists->neighbours[lists->offsets[rank] + i]];
        }
        sort_u32(list, degree);
    }
    return GMINE_OK;
}

gmine_status label_groups_add_lists(const running_job *job, label_groups *groups)
{
    gmine_context *context = job->graph->context;
    grouped_graph *grouped = &groups->graph;
    graph_view lists;
    gmine_status status = GMINE_OK;
    TRY(host_lists_copy(job, WITH_NEIGHBOURS, &lists));
    *grouped = (grouped_graph){.vertex_count = lists.vertex_count, .edge_count = lists.edge_count};
    TRY(HOST_ALLOCATE(context, grouped->offsets, (uint64_t)lists.vertex_count + 1));
    TRY(HOST_ALLOCATE(context, grouped->neighbours, 2 * lists.edge_count));
    for (uint32_t rank = 0; rank < lists.vertex_count; rank++) {
        grouped->offsets[groups->numbers[rank] + 1] = degree_of(&lists, rank);
    }
    for (uint32_t vertex = 0; vertex < lists.vertex_count; vertex++) {
        grouped->offsets[vertex + 1] += grouped->offsets[vertex];
    }
    TRY(run_tasks(context, "grouping by label", lists.vertex_count, VERTICES_PER_THREAD, list_worker,
                  &(regrouping){&lists, groups}));
done:
    host_lists_free(&lists);
    return status;
}

void label_groups_free(label_groups *groups)
{
    host_free(groups->starts);
    host_free(groups->numbers);
    host_free(groups->graph.offsets);
    host_free(groups->graph.neighbours);
    *groups = (label_groups){0};
}
