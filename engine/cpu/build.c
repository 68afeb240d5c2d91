/* Builds the ranked graph on the host.
 *
 * Rows are dealt into a list for their lower slot, where sorting finds the repeats. The degrees then give
 * the ranks, and a second deal fills the final lists. Only two copies of the edges exist at a time. */
#include <string.h>

#include "arc_marks.h"
#include "cpu_backend.h"
#include "host_memory.h"
#include "host_sort.h"
#include "tasks.h"

enum { ROWS_PER_PIECE = 1 << 14, VERTICES_PER_THREAD = 1 << 13, PREFETCH_DISTANCE = 16 };

static const char stage[] = "building the graph";

typedef struct builder builder;
typedef void (*row_pass)(builder *build, const packed_edge *rows, uint64_t count);
typedef void (*vertex_pass)(builder *build, uint32_t vertex);

struct builder {
    gmine_context *context;
    const edge_list *edges;
    graph_view *view;
    graph_facts *facts;
    uint64_t *first_pieces; /* By block. */
    row_pass on_rows;
    vertex_pass on_vertex;

    /* By slot. */
    uint64_t *starts; /* Of each slot's list in `higher`. */
    uint32_t *higher;
    uint32_t *distinct; /* The length of that list without repeats. */
    uint8_t *has_loop;
    uint32_t *ranks; /* Degrees, until the ranks are known. */
};

static gmine_status row_worker(task_claim *claim, void *job)
{
    builder *build = job;
    for (uint64_t piece = 0; next_task(claim, &piece);) {
        uint64_t index = segment_of(build->first_pieces, build->edges->block_count, piece);
        const edge_block *block = &build->edges->blocks[index];
        uint64_t first = (piece - build->first_pieces[index]) * ROWS_PER_PIECE;
        build->on_rows(build, block->rows + first, min_u64(ROWS_PER_PIECE, block->count - first));
    }
    return GMINE_OK;
}

static gmine_status for_all_rows(builder *build, row_pass pass)
{
    build->on_rows = pass;
    return run_tasks(build->context, stage, build->first_pieces[build->edges->block_count], 4, row_worker,
                     build);
}

static gmine_status vertex_worker(task_claim *claim, void *job)
{
    builder *build = job;
    for (uint64_t vertex = 0; next_task(claim, &vertex);) {
        build->on_vertex(build, (uint32_t)vertex);
    }
    return GMINE_OK;
}

static gmine_status for_all(builder *build, uint32_t count, vertex_pass pass)
{
    build->on_vertex = pass;
    return run_tasks(build->context, stage, count, VERTICES_PER_THREAD, vertex_worker, build);
}

/* An atomic waits for its cache line, so each is announced some rows ahead. */
static void prefetch_start(const builder *build, const packed_edge *rows, uint64_t count, uint64_t row)
{
    if (row + PREFETCH_DISTANCE < count) {
        __builtin_prefetch(&build->starts[edge_first(edge_order_ends(rows[row + PREFETCH_DISTANCE]))], 1);
    }
}

static void count_rows(builder *build, const packed_edge *rows, uint64_t count)
{
    uint64_t loops = 0;
    for (uint64_t i = 0; i < count; i++) {
        prefetch_start(build, rows, count, i);
        uint32_t lower = edge_first(edge_order_ends(rows[i]));
        if (edge_is_loop(rows[i])) {
            atomic_or_byte(build->has_loop, lower, 1);
            loops++;
        } else {
            atomic_add_u64(&build->starts[lower], 1);
        }
    }
    atomic_add_u64(&build->facts->self_loops, loops);
}

/* Counts down from the end of a list, which leaves its start behind. */
static uint64_t take_place(uint64_t *end)
{
    return atomic_add_u64(end, UINT64_MAX) - 1;
}

static void deal_rows(builder *build, const packed_edge *rows, uint64_t count)
{
    for (uint64_t i = 0; i < count; i++) {
        prefetch_start(build, rows, count, i);
        packed_edge edge = edge_order_ends(rows[i]);
        if (!edge_is_loop(edge)) {
            build->higher[take_place(&build->starts[edge_first(edge)])] = edge_second(edge);
        }
    }
}

static void drop_repeats(builder *build, uint32_t slot)
{
    uint32_t *list = build->higher + build->starts[slot];
    uint64_t length = build->starts[slot + 1] - build->starts[slot];
    sort_u32(list, length);
    uint32_t kept = 0;
    for (uint64_t i = 0; i < length; i++) {
        if (!kept || list[i] != list[kept - 1]) {
            list[kept++] = list[i];
            __builtin_prefetch(&build->ranks[list[i]], 1);
        }
    }
    for (uint32_t i = 0; i < kept; i++) {
        atomic_add_u32(&build->ranks[list[i]], 1);
    }
    atomic_add_u32(&build->ranks[slot], kept);
    build->distinct[slot] = kept;
}

static void running_sums(uint64_t *values, uint64_t count)
{
    for (uint64_t i = 1; i < count; i++) {
        values[i] += values[i - 1];
    }
}

static gmine_status find_distinct_edges(builder *build)
{
    gmine_context *context = build->context;
    const edge_list *edges = build->edges;
    uint64_t slots = edges->slot_count;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->first_pieces, edges->block_count + 1));
    for (size_t i = 0; i < edges->block_count; i++) {
        build->first_pieces[i + 1] =
            build->first_pieces[i] + divide_up(edges->blocks[i].count, ROWS_PER_PIECE);
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->starts, slots + 1));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->has_loop, slots));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->distinct, slots));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->ranks, slots));
    RETURN_IF_FAILED(for_all_rows(build, count_rows));
    running_sums(build->starts, slots + 1);
    RETURN_IF_FAILED(HOST_ALLOCATE(context, build->higher, build->starts[slots]));
    RETURN_IF_FAILED(for_all_rows(build, deal_rows));
    return for_all(build, edges->slot_count, drop_repeats);
}

static bool is_vertex(const builder *build, uint32_t slot)
{
    return build->ranks[slot] || build->has_loop[slot] || build->edges->every_slot_is_a_vertex;
}

/* Turns the number of vertices of each degree into the first rank of that degree. */
static gmine_status record_degree_runs(builder *build, uint32_t *by_degree)
{
    graph_facts *facts = build->facts;
    uint64_t runs = 0;
    for (uint64_t degree = 0; degree <= facts->max_degree; degree++) {
        runs += by_degree[degree] != 0;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(build->context, facts->degree_runs, runs + 1));
    uint64_t ends = 0;
    for (uint64_t degree = 0; degree <= facts->max_degree; degree++) {
        uint32_t count = by_degree[degree];
        if (count) {
            facts->degree_runs[facts->degree_run_count++] =
                (degree_run){facts->vertex_count, (uint32_t)degree};
        }
        by_degree[degree] = facts->vertex_count;
        facts->vertex_count += count;
        ends += degree * count;
    }
    facts->degree_runs[runs].first = build->view->vertex_count = facts->vertex_count;
    facts->edge_count = build->view->edge_count = ends / 2;
    return GMINE_OK;
}

/* A counting sort by degree. Leaves the end of each list in `offsets`. */
static gmine_status rank_vertices(builder *build)
{
    graph_view *view = build->view;
    uint32_t slots = build->edges->slot_count;
    uint32_t *next_ranks = NULL;
    gmine_status status = GMINE_OK;
    for (uint32_t slot = 0; slot < slots; slot++) {
        build->facts->max_degree = max_u32(build->facts->max_degree, build->ranks[slot]);
    }
    TRY(HOST_ALLOCATE(build->context, next_ranks, (uint64_t)build->facts->max_degree + 1));
    for (uint32_t slot = 0; slot < slots; slot++) {
        next_ranks[build->ranks[slot]] += is_vertex(build, slot);
    }
    TRY(record_degree_runs(build, next_ranks));
    TRY(HOST_ALLOCATE(build->context, view->slots, view->vertex_count));
    TRY(HOST_ALLOCATE(build->context, view->offsets, (uint64_t)view->vertex_count + 1));
    for (uint32_t slot = 0; slot < slots; slot++) {
        if (is_vertex(build, slot)) {
            uint32_t degree = build->ranks[slot];
            uint32_t rank = build->ranks[slot] = next_ranks[degree]++;
            view->slots[rank] = slot;
            view->offsets[rank] = degree;
        }
    }
    running_sums(view->offsets, (uint64_t)view->vertex_count + 1);
done:
    host_free(next_ranks);
    return status;
}

static void deal_edges(builder *build, uint32_t slot)
{
    graph_view *view = build->view;
    uint32_t *list = build->higher + build->starts[slot];
    uint32_t length = build->distinct[slot];
    if (!length) {
        return;
    }
    for (uint32_t i = 0; i < length; i++) {
        list[i] = build->ranks[list[i]];
        __builtin_prefetch(&view->offsets[list[i]], 1);
    }
    uint32_t rank = build->ranks[slot];
    uint64_t own_places = atomic_add_u64(&view->offsets[rank], -(uint64_t)length) - length;
    memcpy(view->neighbours + own_places, list, length * sizeof *list);
    for (uint32_t i = 0; i < length; i++) {
        view->neighbours[take_place(&view->offsets[list[i]])] = rank;
    }
}

static void sort_neighbours(builder *build, uint32_t vertex)
{
    graph_view *view = build->view;
    uint32_t *list = view->neighbours + view->offsets[vertex];
    uint32_t degree = degree_of(view, vertex);
    sort_u32(list, degree);
    view->upper_offsets[vertex + 1] = degree - lower_bound_u32(list, degree, vertex);
}

static void copy_upper(builder *build, uint32_t vertex)
{
    graph_view *view = build->view;
    uint32_t count = upper_degree_of(view, vertex);
    memcpy(view->upper + view->upper_offsets[vertex], view->neighbours + view->offsets[vertex + 1] - count,
           count * sizeof *view->upper);
}

static gmine_status fill_lists(builder *build)
{
    graph_view *view = build->view;
    RETURN_IF_FAILED(HOST_ALLOCATE(build->context, view->neighbours, 2 * view->edge_count));
    RETURN_IF_FAILED(for_all(build, build->edges->slot_count, deal_edges));
    host_free(build->higher);
    build->higher = NULL;

    RETURN_IF_FAILED(HOST_ALLOCATE(build->context, view->upper_offsets, (uint64_t)view->vertex_count + 1));
    RETURN_IF_FAILED(for_all(build, view->vertex_count, sort_neighbours));
    for (uint32_t v = 0; v < view->vertex_count; v++) {
        build->facts->max_upper_degree =
            max_u32(build->facts->max_upper_degree, (uint32_t)view->upper_offsets[v + 1]);
    }
    running_sums(view->upper_offsets, (uint64_t)view->vertex_count + 1);
    RETURN_IF_FAILED(HOST_ALLOCATE(build->context, view->upper, view->edge_count));
    return for_all(build, view->vertex_count, copy_upper);
}

static void mark_arcs(builder *build, const packed_edge *rows, uint64_t count)
{
    uint64_t arcs = 0;
    for (uint64_t i = 0; i < count; i++) {
        arcs += mark_row(build->view, build->ranks, rows[i], build->edges->symmetric);
    }
    atomic_add_u64(&build->facts->arc_count, arcs);
}

static void copy_label(builder *build, uint32_t vertex)
{
    build->view->labels[vertex] = build->edges->labels[build->view->slots[vertex]];
}

gmine_status cpu_build_graph(gmine_graph *graph, edge_list *edges)
{
    graph_view *view = &graph->host;
    builder build = {.context = graph->context, .edges = edges, .view = view, .facts = &graph->facts};
    gmine_status status = GMINE_OK;
    TRY(find_distinct_edges(&build));
    if (!graph->facts.directed) {
        edge_list_free_rows(edges);
    }
    TRY(rank_vertices(&build));
    TRY(fill_lists(&build));
    if (graph->facts.directed) {
        TRY(HOST_ALLOCATE(graph->context, view->directions, direction_bytes(view->edge_count)));
        TRY(for_all_rows(&build, mark_arcs));
    }
    if (edges->labels) {
        TRY(HOST_ALLOCATE(graph->context, view->labels, view->vertex_count));
        TRY(for_all(&build, view->vertex_count, copy_label));
    }
done:
    host_free(build.first_pieces);
    host_free(build.starts);
    host_free(build.higher);
    host_free(build.distinct);
    host_free(build.has_loop);
    host_free(build.ranks);
    return status;
}
