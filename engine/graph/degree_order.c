/* A counting sort, on equal parts of the slots. */
#include "engine/graph/degree_order.h"

#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

enum { SLOTS_PER_THREAD = 1 << 13 };

typedef struct {
    gmine_graph *graph;
    const edge_list *edges;
    degree_order *order;
    uint32_t part_count;
    uint32_t *next_vertices; /* By part and degree: a number of vertices, and then the next one's number. */
} degree_sort;

static bool is_vertex(const degree_sort *sort, uint32_t slot)
{
    return sort->order->degrees[slot] || sort->order->has_loop[slot] || sort->edges->every_slot_is_a_vertex;
}

static uint32_t part_start(const degree_sort *sort, uint64_t part)
{
    return (uint32_t)(sort->edges->slot_count * part / sort->part_count);
}

static uint32_t *next_vertices_of(const degree_sort *sort, uint64_t part)
{
    return sort->next_vertices + part * ((uint64_t)sort->graph->facts.max_degree + 1);
}

static gmine_status count_degrees(task_claim *claim, void *job)
{
    const degree_sort *sort = job;
    for (uint64_t part = 0; next_task(claim, &part);) {
        uint32_t *counts = next_vertices_of(sort, part);
        for (uint32_t slot = part_start(sort, part), end = part_start(sort, part + 1); slot < end; slot++) {
            counts[sort->order->degrees[slot]] += is_vertex(sort, slot);
        }
    }
    return GMINE_OK;
}

static gmine_status record_degree_runs(const degree_sort *sort)
{
    graph_facts *facts = &sort->graph->facts;
    uint64_t runs = 0;
    for (uint64_t degree = 0; degree <= facts->max_degree; degree++) {
        uint32_t first = facts->vertex_count;
        for (uint32_t part = 0; part < sort->part_count; part++) {
            uint32_t *cell = &next_vertices_of(sort, part)[degree];
            facts->vertex_count += *cell;
            *cell = facts->vertex_count - *cell;
        }
        runs += facts->vertex_count > first;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(sort->graph->context, facts->degree_runs, runs + 1));
    const uint32_t *firsts = next_vertices_of(sort, 0);
    for (uint32_t degree = 0; degree <= facts->max_degree; degree++) {
        if (firsts[degree] < (degree < facts->max_degree ? firsts[degree + 1] : facts->vertex_count)) {
            facts->degree_runs[facts->degree_run_count++] = (degree_run){firsts[degree], degree};
        }
    }
    facts->degree_runs[runs].first = facts->vertex_count;
    return GMINE_OK;
}

static gmine_status number_vertices(task_claim *claim, void *job)
{
    const degree_sort *sort = job;
    const degree_order *order = sort->order;
    const gmine_graph *graph = sort->graph;
    for (uint64_t part = 0; next_task(claim, &part);) {
        uint32_t *next_vertices = next_vertices_of(sort, part);
        for (uint32_t slot = part_start(sort, part), end = part_start(sort, part + 1); slot < end; slot++) {
            if (is_vertex(sort, slot)) {
                uint32_t vertex = order->vertex_of_slot[slot] = next_vertices[order->degrees[slot]]++;
                graph->slots[vertex] = slot;
                order->lengths[vertex] = order->degrees[slot];
                if (graph->labels) {
                    graph->labels[vertex] = sort->edges->labels[slot];
                }
            }
        }
    }
    return GMINE_OK;
}

gmine_status order_by_degree(gmine_graph *graph, const edge_list *edges, work_unit work, degree_order *order)
{
    gmine_context *context = graph->context;
    graph_facts *facts = &graph->facts;
    csr_view *view = &graph->placement->host;
    facts->max_degree = largest_of(context, order->degrees, edges->slot_count);
    uint64_t degree_count = (uint64_t)facts->max_degree + 1;
    /* The parts' counts together take no more memory than the slots. */
    uint64_t most_parts = edges->slot_count / max_u64(degree_count, SLOTS_PER_THREAD);
    degree_sort sort = {graph, edges, order,
                        (uint32_t)max_u64(min_u64(most_parts, context_threads(context)), 1), NULL};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, sort.next_vertices, sort.part_count * degree_count));
    TRY(run_tasks(work, BUILD_STAGE, sort.part_count, 1, count_degrees, &sort));
    TRY(record_degree_runs(&sort));
    TRY(HOST_ALLOCATE(context, order->vertex_of_slot, edges->slot_count));
    TRY(HOST_ALLOCATE(context, order->lengths, facts->vertex_count));
    TRY(HOST_ALLOCATE(context, graph->slots, facts->vertex_count));
    TRY(edges->labels ? HOST_ALLOCATE(context, graph->labels, facts->vertex_count) : GMINE_OK);
    TRY(run_tasks(work, BUILD_STAGE, sort.part_count, 1, number_vertices, &sort));
    TRY(HOST_ALLOCATE(context, view->offsets, (uint64_t)facts->vertex_count + 1));
    running_sums(context, order->lengths, facts->vertex_count, view->offsets);
    view->vertex_count = facts->vertex_count;
    view->edge_count = facts->edge_count = view->offsets[view->vertex_count] / 2;
    view->labels = graph->labels;
done:
    host_free(sort.next_vertices);
    return status;
}

gmine_status place_out_lists(gmine_graph *graph, const uint32_t *lengths)
{
    csr_view *view = &graph->placement->host;
    graph->facts.max_out_degree = largest_of(graph->context, lengths, view->vertex_count);
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, view->out_offsets, (uint64_t)view->vertex_count + 1));
    running_sums(graph->context, lengths, view->vertex_count, view->out_offsets);
    return GMINE_OK;
}
