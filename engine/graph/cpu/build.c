/* Builds the CSR on the host.
 *
 * The slots' lists give the degrees, and those the order of the vertices. Each list is then renumbered and
 * sorted into its final place. No two threads write to one list, so an undirected graph needs no atomics. */
#include <string.h>

#include "engine/graph/arc_marks.h"
#include "engine/graph/back_ends.h"
#include "engine/graph/cpu/row_walk.h"
#include "engine/graph/cpu/slot_lists.h"
#include "engine/graph/degree_order.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/host_sort.h"

enum { VERTICES_PER_THREAD = 1 << 13, PREFETCH_DISTANCE = 32 };

typedef struct builder builder;
typedef void (*item_pass)(builder *build, uint32_t item);

struct builder {
    work_unit work;
    gmine_graph *graph;
    const edge_list *edges;
    csr_view *view;
    graph_facts *facts;
    item_pass pass;

    slot_lists lists;
    degree_order order; /* Its lengths become the out-degrees. */
};

static gmine_status item_worker(task_claim *claim, void *job)
{
    builder *build = job;
    for (uint64_t item = 0; next_task(claim, &item);) {
        build->pass(build, (uint32_t)item);
    }
    return GMINE_OK;
}

static gmine_status for_all(builder *build, uint32_t count, uint64_t per_thread, item_pass pass)
{
    build->pass = pass;
    return run_tasks(build->work, BUILD_STAGE, count, per_thread, item_worker, build);
}

static void place_lists(builder *build, uint32_t bucket)
{
    const slot_lists *lists = &build->lists;
    const csr_view *view = build->view;
    const uint32_t *vertex_of_slot = build->order.vertex_of_slot;
    uint32_t first_slot = first_slot_of(lists, bucket);
    uint32_t end_slot = first_slot_of(lists, (uint64_t)bucket + 1);
    uint64_t count = 0;
    for (uint32_t slot = first_slot; slot < end_slot; slot++) {
        count += lists->degrees[slot];
    }
    uint32_t *list = lists->ends + lists->bucket_starts[bucket];
    for (uint64_t i = 0; i < count; i++) {
        __builtin_prefetch(&vertex_of_slot[list[min_u64(i + PREFETCH_DISTANCE, count - 1)]]);
        list[i] = vertex_of_slot[list[i]];
    }
    for (uint32_t slot = first_slot; slot < end_slot; slot++) {
        uint32_t ahead = (uint32_t)min_u64((uint64_t)slot + 4, end_slot - 1);
        __builtin_prefetch(view->neighbours + view->offsets[vertex_of_slot[ahead]]);
        uint32_t degree = lists->degrees[slot];
        if (degree) {
            uint32_t vertex = vertex_of_slot[slot];
            uint32_t above = 0;
            for (uint32_t i = 0; i < degree; i++) {
                above += list[i] > vertex;
            }
            build->order.lengths[vertex] = above;
            sort_distinct_u32(list, degree, view->neighbours + view->offsets[vertex]);
            list += degree;
        }
    }
}

static void copy_out_neighbours(builder *build, uint32_t vertex)
{
    csr_view *view = build->view;
    uint32_t count = out_degree_of(view, vertex);
    memcpy(view->out_neighbours + view->out_offsets[vertex],
           view->neighbours + view->offsets[vertex + 1] - count, count * sizeof *view->out_neighbours);
}

static gmine_status fill_lists(builder *build)
{
    gmine_context *context = build->work.context;
    csr_view *view = build->view;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, view->neighbours, 2 * view->edge_count));
    RETURN_IF_FAILED(
        touch_pages(build->work, view->neighbours, 2 * view->edge_count * sizeof *view->neighbours));
    RETURN_IF_FAILED(for_all(build, build->lists.bucket_count, build->lists.buckets_per_thread, place_lists));
    slot_lists_free(&build->lists);

    RETURN_IF_FAILED(place_out_lists(build->graph, build->order.lengths));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, view->out_neighbours, view->edge_count));
    RETURN_IF_FAILED(
        touch_pages(build->work, view->out_neighbours, view->edge_count * sizeof *view->out_neighbours));
    return for_all(build, view->vertex_count, VERTICES_PER_THREAD, copy_out_neighbours);
}

static void mark_arcs(void *job, unsigned part, const packed_edge *rows, uint64_t count)
{
    (void)part;
    builder *build = job;
    uint64_t arcs = 0;
    for (uint64_t i = 0; i < count; i++) {
        arcs += mark_row(build->view, build->order.vertex_of_slot, rows[i], build->edges->symmetric);
    }
    atomic_add_u64(&build->facts->arc_count, arcs);
}

gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges, work_unit work)
{
    gmine_context *context = graph->context;
    csr_view *view = &graph->placement->host;
    builder build = {.work = work, .graph = graph, .edges = edges, .view = view, .facts = &graph->facts};
    gmine_status status = GMINE_OK;
    TRY(slot_lists_create(work, edges, graph->facts.directed, &build.lists));
    graph->facts.self_loops = build.lists.loop_count;
    build.order = (degree_order){.degrees = build.lists.degrees, .has_loop = build.lists.has_loop};
    TRY(order_by_degree(graph, edges, work, &build.order));
    TRY(fill_lists(&build));
    if (graph->facts.directed) {
        TRY(HOST_ALLOCATE(context, view->directions, direction_bytes(view->edge_count)));
        TRY(walk_rows(work, edges, row_part_count(context, edges), mark_arcs, &build));
    }
done:
    slot_lists_free(&build.lists);
    host_free(build.order.vertex_of_slot);
    host_free(build.order.lengths);
    return status;
}
