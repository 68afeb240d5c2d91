#include "engine/jobs/rows/row_order.h"

#include <string.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/passes/cpu_passes.h"
#include "prims/decimal.h"
#include "prims/host_sort.h"

enum { ROWS_PER_THREAD = 4096, CELLS_PER_THREAD = 1 << 15 };
enum { CELLS_PER_PAGE = 512, CELLS_PER_TURN = 512 * CELLS_PER_PAGE, MOST_PREPARERS = 8 };

static void mark_slots(void *shared, uint64_t first, uint64_t end)
{
    const row_order *order = shared;
    for (const uint32_t *slot = order->places + first; slot < order->places + end; slot++) {
        atomic_or_u32(&order->slot_words[*slot / 32].used, 1U << *slot % 32);
    }
}

static void pack_slots(void *shared, uint64_t first, uint64_t end)
{
    const row_order *order = shared;
    for (uint64_t vertex = first; vertex < end; vertex++) {
        uint32_t slot = order->places[vertex];
        slot_word word = order->slot_words[slot / 32];
        order->packed_slots[vertex] = word.used_before + count_ones(word.used & ((1U << slot % 32) - 1));
    }
}

static gmine_status allocate_places(row_order *order)
{
    const gmine_graph *graph = order->job->graph;
    uint32_t vertices = graph->facts.vertex_count;
    order->places = graph->slots;
    order->slot_count = vertices ? largest_of(graph->context, graph->slots, vertices) + 1 : 0;
    if (order->slot_count == vertices) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->packed_slots, vertices));
    return HOST_ALLOCATE(graph->context, order->slot_words, order->slot_count / 32 + 1);
}

/* Slots may have gaps, so a place is the number of used slots below. */
static void find_places(row_order *order, thread_pool *pool)
{
    uint32_t vertices = order->job->graph->facts.vertex_count;
    if (order->slot_count == vertices) {
        return;
    }
    run_ranges(pool, vertices, CELLS_PER_THREAD, mark_slots, order);
    for (slot_word *word = order->slot_words; word < order->slot_words + order->slot_count / 32; word++) {
        word[1].used_before = word->used_before + count_ones(word->used);
    }
    run_ranges(pool, vertices, CELLS_PER_THREAD, pack_slots, order);
    order->places = order->packed_slots;
}

static uint64_t vertex_cells(const row_order *order)
{
    return (uint64_t)order->job->graph->facts.vertex_count * (1 + order->count_columns);
}

/* Makes the system hand over the table's pages, until they are needed. */
static void take_preparing_turn(void *shared, uint64_t turn)
{
    const row_order *order = shared;
    uint64_t end = min_u64((turn + 1) * CELLS_PER_TURN, vertex_cells(order));
    for (uint64_t cell = turn * CELLS_PER_TURN;
         cell < end && __atomic_load_n(&order->is_preparing, __ATOMIC_RELAXED); cell += CELLS_PER_PAGE) {
        order->table->cells[cell] = 0;
    }
}

/* The context's threads are the calling thread's, which may need them meanwhile. */
static void *prepare_vertex_rows(void *shared)
{
    row_order *order = shared;
    thread_pool pool = {.size = min_u32(context_threads(order->job->graph->context), MOST_PREPARERS)};
    find_places(order, &pool);
    run_items(&pool, divide_up(vertex_cells(order), CELLS_PER_TURN), true, take_preparing_turn, shared);
    thread_pool_stop(&pool);
    return NULL;
}

static void stop_preparing(row_order *order)
{
    if (__atomic_exchange_n(&order->is_preparing, false, __ATOMIC_RELAXED)) {
        (void)pthread_join(order->preparer, NULL);
    }
}

/* The rows of edges and arcs: by the place of their first end, and then by that of the second. */

static gmine_status for_each_vertex(row_order *order, task_worker worker)
{
    return run_tasks(order->job->work, "ordering edges", order->job->graph->facts.vertex_count,
                     ROWS_PER_THREAD, worker, order);
}

/* Gives the two ends of a row, and returns whether it is there. `lower` is the lower end of its edge. */
static bool find_ends(const row_order *order, uint32_t lower, uint64_t number, uint32_t ends[2])
{
    const csr_view *lists = &order->lists;
    bool has_arcs = order->kind == ROWS_OF_ARCS;
    uint64_t edge = number >> has_arcs;
    uint32_t higher = lists->out_neighbours[edge];
    bool is_backward = has_arcs ? number & 1U : order->places[higher] < order->places[lower];
    ends[is_backward] = lower;
    ends[!is_backward] = higher;
    return !has_arcs || lists->directions[first_out_arc(lists, lower) + edge - lists->out_offsets[lower]] &
                            (is_backward ? ARC_BACKWARD : ARC_FORWARD);
}

/* Counts each first end's rows; or, once there are targets, lists them from the end of those rows down. */
static gmine_status gather_edges(task_claim *claim, void *shared)
{
    row_order *order = shared;
    const uint64_t *offsets = order->lists.out_offsets;
    bool has_arcs = order->kind == ROWS_OF_ARCS;
    for (uint64_t vertex = 0; next_task(claim, &vertex);) {
        for (uint64_t number = offsets[vertex] << has_arcs; number < offsets[vertex + 1] << has_arcs;
             number++) {
            uint32_t ends[2];
            if (!find_ends(order, (uint32_t)vertex, number, ends)) {
                continue;
            }
            uint64_t end =
                atomic_add_u64(&order->first_rows[order->places[ends[0]]], order->targets ? UINT64_MAX : 1);
            if (order->targets) {
                order->targets[end - 1] = order->places[ends[1]];
            }
        }
    }
    return GMINE_OK;
}

static gmine_status sort_targets(task_claim *claim, void *shared)
{
    const row_order *order = shared;
    for (uint64_t place = 0; next_task(claim, &place);) {
        sort_u32(order->targets + order->first_rows[place],
                 order->first_rows[place + 1] - order->first_rows[place]);
    }
    return GMINE_OK;
}

static gmine_status order_edges(row_order *order)
{
    const gmine_graph *graph = order->job->graph;
    uint32_t vertices = graph->facts.vertex_count;
    RETURN_IF_FAILED(host_lists_copy(
        graph, WITH_OUT_NEIGHBOURS | (order->kind == ROWS_OF_ARCS ? WITH_DIRECTIONS : 0), &order->lists));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->first_rows, (uint64_t)vertices + 1));
    RETURN_IF_FAILED(for_each_vertex(order, gather_edges));
    for (uint32_t place = 0; place < vertices; place++) {
        order->first_rows[place + 1] += order->first_rows[place];
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->targets, order->first_rows[vertices]));
    RETURN_IF_FAILED(for_each_vertex(order, gather_edges));
    return for_each_vertex(order, sort_targets);
}

static uint64_t id_of(const row_order *order, uint64_t vertex)
{
    const gmine_graph *graph = order->job->graph;
    return order->table->ids ? order->table->ids[vertex] : name_number(&graph->ids, graph->slots[vertex]);
}

/* Returns where the first id goes. */
static uint64_t *start_cells(const row_order *order, uint64_t row, uint64_t vertex)
{
    const row_table *table = order->table;
    uint64_t *cells =
        table->cells + row * ((table->graphs != NULL) + id_columns(order->kind) + order->count_columns);
    if (table->graphs) {
        *cells++ = table->graphs[vertex];
    }
    *cells = id_of(order, vertex);
    return cells;
}

uint64_t *row_order_start_row(const row_order *order, uint64_t number)
{
    if (order->kind == ROWS_OF_VERTICES) {
        return start_cells(order, order->places[number], number) + 1;
    }
    uint32_t ends[2];
    uint64_t lower = segment_of(order->lists.out_offsets, order->lists.vertex_count,
                                number >> (order->kind == ROWS_OF_ARCS));
    if (!find_ends(order, (uint32_t)lower, number, ends)) {
        return NULL;
    }
    const uint64_t *rows = order->first_rows + order->places[ends[0]];
    uint64_t row =
        rows[0] + lower_bound_u32(order->targets + rows[0], rows[1] - rows[0], order->places[ends[1]]);
    uint64_t *cells = start_cells(order, row, ends[0]);
    cells[1] = id_of(order, ends[1]);
    return cells + 2;
}

typedef struct {
    const row_order *order;
    const counted_rows *batch;
} moved_batch;

static void move_rows(const void *shared, uint64_t first, uint64_t end)
{
    const moved_batch *moved = shared;
    size_t columns = moved->order->count_columns;
    for (uint64_t i = first; i < end; i++) {
        uint64_t *cells = row_order_start_row(moved->order, moved->batch->first + i);
        if (cells) {
            memcpy(cells, moved->batch->low_words + i * columns, columns * sizeof *cells);
        }
    }
}

static gmine_status take_batch(void *user, const counted_rows *batch)
{
    row_order *order = user;
    const row_table *table = order->table;
    double done = (double)(batch->first + batch->count);
    work_unit step = work_step(order->job->work, done, done,
                               (double)row_numbers_of(&order->job->graph->facts, order->kind));
    stop_preparing(order);
    RETURN_IF_FAILED(run_steps(step, "summing over edges", batch->count,
                               min_u64(ROWS_PER_THREAD, 1 + CELLS_PER_THREAD / order->count_columns),
                               move_rows, &(moved_batch){order, batch}));
    for (uint64_t i = 0; batch->high_words && i < batch->count * order->count_columns; i++) {
        count128 count = (count128)batch->high_words[i] << 64 | batch->low_words[i];
        if (count_overflowed(count)) {
            return SET_ERROR(step.context, GMINE_ERROR_OVERFLOW, "a count does not fit 128 bits");
        }
        if (count >> 63) {
            char digits[COUNT_TEXT_SIZE];
            uint64_t *counts = row_order_start_row(order, batch->first + i / order->count_columns);
            RETURN_IF_FAILED(
                table->widen(table->user, count_text(count, digits), counts + i % order->count_columns));
        }
    }
    return GMINE_OK;
}

static gmine_status order_rows_now(row_order *order)
{
    find_places(order, order->job->graph->context->pool);
    return order->kind == ROWS_OF_VERTICES ? GMINE_OK : order_edges(order);
}

gmine_status row_order_start(row_order *order)
{
    RETURN_IF_FAILED(allocate_places(order));
    return order_rows_now(order);
}

/* The host is idle while a GPU counts, and finding places and taking the table's pages can take as long. */
gmine_status row_order_start_sink(row_order *order, result_sink *sink)
{
    *sink = (result_sink){.take_counts = take_batch, .state = order};
    RETURN_IF_FAILED(allocate_places(order));
    order->is_preparing =
        ON_GPU(order->job->graph) && order->kind == ROWS_OF_VERTICES && vertex_cells(order) > CELLS_PER_TURN;
    if (order->is_preparing && !pthread_create(&order->preparer, NULL, prepare_vertex_rows, order)) {
        return GMINE_OK;
    }
    order->is_preparing = false;
    return order_rows_now(order);
}

void row_order_free(row_order *order)
{
    stop_preparing(order);
    host_free(order->slot_words);
    host_free(order->packed_slots);
    host_lists_free(&order->lists);
    host_free(order->first_rows);
    host_free(order->targets);
}
