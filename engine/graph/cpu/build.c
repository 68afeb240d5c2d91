/* Builds the CSR on the host.
 *
 * The slots' lists give the degrees, and those the order of the vertices. Each list is then renumbered and
 * sorted into its final place. No two threads write to one list, so an undirected graph needs no atomics. */
#include <string.h>

#include "engine/graph/arc_marks.h"
#include "engine/graph/back_ends.h"
#include "engine/graph/cpu/row_walk.h"
#include "engine/graph/cpu/slot_lists.h"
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
    uint32_t *vertex_of_slot; /* By slot. */
    uint32_t *lengths;        /* By vertex: the degrees, and later the out-degrees. */

    /* The counting sort by degree works on equal parts of the slots. */
    uint32_t part_count;
    uint32_t *next_vertices; /* By part and degree: a number of vertices, and then the next one's number. */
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

static uint32_t largest_of(const gmine_context *context, const uint32_t *values, uint32_t count)
{
    uint32_t largest = 0;
#pragma omp parallel for num_threads(context_threads(context))                                               \
    reduction(max                                                                                            \
              : largest) if (count > 8 * VERTICES_PER_THREAD)
    for (uint32_t i = 0; i < count; i++) {
        largest = max_u32(largest, values[i]);
    }
    return largest;
}

/* The degree order */

static bool is_vertex(const builder *build, uint32_t slot)
{
    return build->lists.degrees[slot] || build->lists.has_loop[slot] || build->edges->every_slot_is_a_vertex;
}

static uint32_t part_start(const builder *build, uint32_t part)
{
    return (uint32_t)((uint64_t)build->lists.slot_count * part / build->part_count);
}

static uint32_t *next_vertices_of(const builder *build, uint32_t part)
{
    return build->next_vertices + part * ((uint64_t)build->facts->max_degree + 1);
}

static void count_degrees(builder *build, uint32_t part)
{
    uint32_t *counts = next_vertices_of(build, part);
    for (uint32_t slot = part_start(build, part), end = part_start(build, part + 1); slot < end; slot++) {
        counts[build->lists.degrees[slot]] += is_vertex(build, slot);
    }
}

static gmine_status record_degree_runs(builder *build)
{
    graph_facts *facts = build->facts;
    uint64_t runs = 0;
    for (uint64_t degree = 0; degree <= facts->max_degree; degree++) {
        uint32_t first = facts->vertex_count;
        for (uint32_t part = 0; part < build->part_count; part++) {
            uint32_t *cell = &next_vertices_of(build, part)[degree];
            facts->vertex_count += *cell;
            *cell = facts->vertex_count - *cell;
        }
        runs += facts->vertex_count > first;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(build->work.context, facts->degree_runs, runs + 1));
    const uint32_t *firsts = next_vertices_of(build, 0);
    for (uint32_t degree = 0; degree <= facts->max_degree; degree++) {
        if (firsts[degree] < (degree < facts->max_degree ? firsts[degree + 1] : facts->vertex_count)) {
            facts->degree_runs[facts->degree_run_count++] = (degree_run){firsts[degree], degree};
        }
    }
    facts->degree_runs[runs].first = build->view->vertex_count = facts->vertex_count;
    return GMINE_OK;
}

static void number_part(builder *build, uint32_t part)
{
    uint32_t *next_vertices = next_vertices_of(build, part);
    for (uint32_t slot = part_start(build, part), end = part_start(build, part + 1); slot < end; slot++) {
        if (is_vertex(build, slot)) {
            uint32_t degree = build->lists.degrees[slot];
            uint32_t vertex = build->vertex_of_slot[slot] = next_vertices[degree]++;
            build->graph->slots[vertex] = slot;
            build->lengths[vertex] = degree;
        }
    }
}

static gmine_status order_by_degree(builder *build)
{
    gmine_context *context = build->work.context;
    csr_view *view = build->view;
    uint32_t slots = build->lists.slot_count;
    build->facts->max_degree = largest_of(context, build->lists.degrees, slots);
    uint64_t degree_count = (uint64_t)build->facts->max_degree + 1;
    /* The parts' counts together take no more memory than the slots. */
    uint64_t most_parts = slots / max_u64(degree_count, VERTICES_PER_THREAD);
    build->part_count = (uint32_t)max_u64(min_u64(most_parts, context_threads(context)), 1);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->next_vertices, build->part_count * degree_count));
    RETURN_IF_FAILED(for_all(build, build->part_count, 1, count_degrees));
    RETURN_IF_FAILED(record_degree_runs(build));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->vertex_of_slot, slots));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->lengths, view->vertex_count));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->graph->slots, view->vertex_count));
    return for_all(build, build->part_count, 1, number_part);
}

/* Lists */

static void place_lists(builder *build, uint32_t bucket)
{
    const slot_lists *lists = &build->lists;
    const csr_view *view = build->view;
    const uint32_t *vertex_of_slot = build->vertex_of_slot;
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
            build->lengths[vertex] = above;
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
    RETURN_IF_FAILED(HOST_ALLOCATE(context, view->offsets, (uint64_t)view->vertex_count + 1));
    running_sums(context, build->lengths, view->vertex_count, view->offsets);
    build->facts->edge_count = view->edge_count = view->offsets[view->vertex_count] / 2;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, view->neighbours, 2 * view->edge_count));
    RETURN_IF_FAILED(
        touch_pages(build->work, view->neighbours, 2 * view->edge_count * sizeof *view->neighbours));
    RETURN_IF_FAILED(for_all(build, build->lists.bucket_count, build->lists.buckets_per_thread, place_lists));
    slot_lists_free(&build->lists);

    build->facts->max_out_degree = largest_of(context, build->lengths, view->vertex_count);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, view->out_offsets, (uint64_t)view->vertex_count + 1));
    running_sums(context, build->lengths, view->vertex_count, view->out_offsets);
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
        arcs += mark_row(build->view, build->vertex_of_slot, rows[i], build->edges->symmetric);
    }
    atomic_add_u64(&build->facts->arc_count, arcs);
}

static void copy_label(builder *build, uint32_t vertex)
{
    build->view->labels[vertex] = build->edges->labels[build->graph->slots[vertex]];
}

gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges, work_unit work)
{
    gmine_context *context = graph->context;
    csr_view *view = &graph->placement->host;
    builder build = {.work = work, .graph = graph, .edges = edges, .view = view, .facts = &graph->facts};
    gmine_status status = GMINE_OK;
    TRY(slot_lists_create(work, edges, graph->facts.directed, &build.lists));
    graph->facts.self_loops = build.lists.loop_count;
    TRY(order_by_degree(&build));
    TRY(fill_lists(&build));
    if (graph->facts.directed) {
        TRY(HOST_ALLOCATE(context, view->directions, direction_bytes(view->edge_count)));
        TRY(walk_rows(work, edges, row_part_count(context, edges), mark_arcs, &build));
    }
    if (edges->labels) {
        TRY(HOST_ALLOCATE(context, graph->labels, view->vertex_count));
        view->labels = graph->labels;
        TRY(for_all(&build, view->vertex_count, VERTICES_PER_THREAD, copy_label));
    }
done:
    slot_lists_free(&build.lists);
    host_free(build.vertex_of_slot);
    host_free(build.lengths);
    host_free(build.next_vertices);
    return status;
}
