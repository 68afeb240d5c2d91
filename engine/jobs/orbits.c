#include "engine/jobs/orbits.h"

#include <pthread.h>
#include <string.h>

#include "engine/graph/job_memory.h"
#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/binary_search.h"
#include "prims/host_sort.h"

enum { SMALLEST_ORBIT_SIZE = 4, ITEMS_PER_TASK = 256, TASKS_PER_THREAD = 16 };

typedef struct {
    uint64_t used, used_before;
} slot_word;

/* Counts come by vertex or by edge number, and are moved to the rows of the table. */
typedef struct {
    const running_job *job;
    const orbit_table *table;
    unsigned id_count, orbit_count;
    const uint32_t *places; /* By vertex: its position in the order of slots. */
    uint32_t *packed_slots;
    slot_word *slot_words;
    uint32_t slot_count;
    pthread_t preparer;
    bool is_preparing;
    const counted_rows *batch;

    /* For edges. */
    csr_view lists;
    uint64_t *first_rows; /* By place. */
    uint32_t *targets;    /* By row: the place of the edge's second end. */
} row_order;

gmine_status orbits_check(gmine_context *context, const orbit_request *request)
{
    if (request->size < SMALLEST_ORBIT_SIZE || request->size > MAX_GRAPHLET_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "orbits have one size, %d or %d", SMALLEST_ORBIT_SIZE,
                         MAX_GRAPHLET_SIZE);
    }
    mining_strategy strategy = context->settings.strategy;
    if (strategy != STRATEGY_AUTO && strategy != STRATEGY_FORMULA) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "strategy %s does not apply to orbits",
                         strategy_names[strategy]);
    }
    return GMINE_OK;
}

static orbit_root root_of(const orbit_request *request)
{
    return request->edges ? ROOT_EDGE : ROOT_VERTEX;
}

/* The lone edge has an equation, but no column in the result. */
static unsigned first_orbit(const orbit_request *request)
{
    return request->edges;
}

unsigned orbit_count(const orbit_request *request)
{
    orbit_list list;
    list_orbits(root_of(request), request->size, &list);
    return list.count - first_orbit(request);
}

/* Slots may have gaps, so a place is the number of used slots below. */
static gmine_status allocate_places(row_order *order)
{
    const gmine_graph *graph = order->job->graph;
    uint32_t slot_count = 0;
    for (uint32_t vertex = 0; vertex < graph->facts.vertex_count; vertex++) {
        slot_count = max_u32(slot_count, graph->slots[vertex] + 1);
    }
    order->slot_count = slot_count;
    order->places = graph->slots;
    if (slot_count != graph->facts.vertex_count) {
        RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->packed_slots, graph->facts.vertex_count));
        RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->slot_words, slot_count / 64 + 1));
        order->places = order->packed_slots;
    }
    return GMINE_OK;
}

static void fill_places(const row_order *order)
{
    const uint32_t *slots = order->job->graph->slots;
    uint32_t vertices = order->job->graph->facts.vertex_count;
    slot_word *words = order->slot_words;
    if (!words) {
        return;
    }
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        words[slots[vertex] / 64].used |= (uint64_t)1 << slots[vertex] % 64;
    }
    for (uint32_t i = 0; i < order->slot_count / 64; i++) {
        words[i + 1].used_before = words[i].used_before + count_ones(words[i].used);
    }
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        uint64_t below = words[slots[vertex] / 64].used & (((uint64_t)1 << slots[vertex] % 64) - 1);
        order->packed_slots[vertex] = (uint32_t)words[slots[vertex] / 64].used_before + count_ones(below);
    }
}

/* Also makes the system hand over the table's pages, until they are needed. */
static void *prepare_vertex_rows(void *shared)
{
    enum { CELLS_PER_PAGE = 512, PAGES_PER_TURN = 512, MOST_THREADS = 8 };
    const row_order *order = shared;
    const gmine_graph *graph = order->job->graph;
    uint64_t pages = (uint64_t)graph->facts.vertex_count * (1 + order->orbit_count) / CELLS_PER_PAGE;
#pragma omp parallel num_threads(min_u32(context_threads(graph->context), MOST_THREADS)) if (pages >         \
                                                                                             PAGES_PER_TURN)
    {
#pragma omp single nowait
        fill_places(order);
#pragma omp for schedule(dynamic, PAGES_PER_TURN)
        for (uint64_t page = 0; page < pages; page++) {
            if (__atomic_load_n(&order->is_preparing, __ATOMIC_RELAXED)) {
                order->table->cells[page * CELLS_PER_PAGE] = 0;
            }
        }
    }
    return NULL;
}

/* The host is idle while a GPU counts, and this can take as long. */
static void start_preparing(row_order *order)
{
    order->is_preparing = ON_GPU(order->job->graph) && order->id_count == 1;
    if (!order->is_preparing || pthread_create(&order->preparer, NULL, prepare_vertex_rows, order)) {
        order->is_preparing = false;
        fill_places(order);
    }
}

static void finish_preparing(row_order *order)
{
    if (__atomic_exchange_n(&order->is_preparing, false, __ATOMIC_RELAXED)) {
        (void)pthread_join(order->preparer, NULL);
    }
}

/* The rows of the edges: by the lower place of their ends, and then by the higher. */

static gmine_status for_each_vertex(row_order *order, task_worker worker)
{
    const gmine_graph *graph = order->job->graph;
    return run_tasks(order->job->work, "ordering edges", graph->facts.vertex_count,
                     (uint64_t)ITEMS_PER_TASK * TASKS_PER_THREAD, worker, order);
}

/* Counts each first end's rows; or, once there are targets, lists them from the end of those rows down. */
static gmine_status gather_edges(task_claim *claim, void *shared)
{
    row_order *order = shared;
    for (uint64_t vertex = 0; next_task(claim, &vertex);) {
        for (uint64_t edge = order->lists.out_offsets[vertex]; edge < order->lists.out_offsets[vertex + 1];
             edge++) {
            uint32_t own = order->places[vertex];
            uint32_t other = order->places[order->lists.out_neighbours[edge]];
            uint64_t end =
                atomic_add_u64(&order->first_rows[min_u32(own, other)], order->targets ? UINT64_MAX : 1);
            if (order->targets) {
                order->targets[end - 1] = max_u32(own, other);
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
    RETURN_IF_FAILED(host_lists_copy(graph, WITH_OUT_NEIGHBOURS, &order->lists));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->first_rows, (uint64_t)vertices + 1));
    RETURN_IF_FAILED(for_each_vertex(order, gather_edges));
    for (uint32_t place = 0; place < vertices; place++) {
        order->first_rows[place + 1] += order->first_rows[place];
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->targets, graph->facts.edge_count));
    RETURN_IF_FAILED(for_each_vertex(order, gather_edges));
    return for_each_vertex(order, sort_targets);
}

static uint64_t id_of(const row_order *order, uint64_t vertex)
{
    const gmine_graph *graph = order->job->graph;
    return order->table->ids ? order->table->ids[vertex] : name_number(&graph->ids, graph->slots[vertex]);
}

/* Writes the ids of a vertex or edge into its row, and returns where its counts go. */
static uint64_t *start_row(const row_order *order, uint64_t number)
{
    const orbit_table *table = order->table;
    uint64_t width = order->id_count + order->orbit_count;
    if (order->id_count == 1) {
        uint64_t *cells = table->cells + order->places[number] * width;
        cells[0] = id_of(order, number);
        return cells + 1;
    }
    uint64_t lower = segment_of(order->lists.out_offsets, order->job->graph->facts.vertex_count, number);
    uint64_t higher = order->lists.out_neighbours[number];
    uint64_t source = order->places[lower] < order->places[higher] ? lower : higher;
    uint64_t target = lower + higher - source;
    const uint64_t *rows = order->first_rows + order->places[source];
    uint64_t row =
        rows[0] + lower_bound_u32(order->targets + rows[0], rows[1] - rows[0], order->places[target]);
    uint64_t *cells = table->cells + row * width;
    cells[0] = id_of(order, source);
    cells[1] = id_of(order, target);
    return cells + 2;
}

static gmine_status move_rows(task_claim *claim, void *shared)
{
    const row_order *order = shared;
    const counted_rows *batch = order->batch;
    for (uint64_t task = 0; next_task(claim, &task);) {
        for (uint64_t i = task * ITEMS_PER_TASK; i < min_u64((task + 1) * ITEMS_PER_TASK, batch->count);
             i++) {
            memcpy(start_row(order, batch->first + i), batch->low_words + i * order->orbit_count,
                   order->orbit_count * sizeof *batch->low_words);
        }
    }
    return GMINE_OK;
}

static gmine_status take_batch(void *user, const counted_rows *batch)
{
    row_order *order = user;
    finish_preparing(order);
    order->batch = batch;
    const graph_facts *facts = &order->job->graph->facts;
    double done = (double)(batch->first + batch->count);
    work_unit step = work_step(order->job->work, done, done,
                               (double)(order->id_count == 1 ? facts->vertex_count : facts->edge_count));
    RETURN_IF_FAILED(run_tasks(step, "summing over edges", divide_up(batch->count, ITEMS_PER_TASK),
                               TASKS_PER_THREAD, move_rows, order));
    for (uint64_t i = 0; batch->high_words && i < batch->count * order->orbit_count; i++) {
        count128 count = (count128)batch->high_words[i] << 64 | batch->low_words[i];
        if (count >> 63) {
            uint64_t *counts = start_row(order, batch->first + i / order->orbit_count);
            RETURN_IF_FAILED(order->table->widen(order->table->user, count, counts + i % order->orbit_count));
        }
    }
    return GMINE_OK;
}

gmine_status orbits_begin(const gmine_graph *graph, const orbit_request *request, work_unit work,
                          running_job *job)
{
    RETURN_IF_FAILED(orbits_check(graph->context, request));
    time_estimate time =
        time_for(orbits_over_census[request->size], formula_time(&graph->facts, request->size));
    return job_begin(graph, work, time, job);
}

gmine_status orbits_fill(const running_job *job, const orbit_request *request, const orbit_table *table)
{
    row_order order = {.job = job, .table = table, .id_count = root_of(request)};
    formula_plan *plan = NULL;
    gmine_status status = GMINE_OK;
    TRY(formula_plan_create(job->graph->context, root_of(request), request->size, true, &plan));
    for (unsigned number = first_orbit(request); number < plan->list.count; number++) {
        formula_plan_add(plan, number);
    }
    order.orbit_count = plan->equation_count;
    TRY(allocate_places(&order));
    start_preparing(&order);
    TRY(request->edges ? order_edges(&order) : GMINE_OK);
    TRY(evaluate_formulas(job->graph, plan, job->work,
                          (result_sink){.take_counts = take_batch, .state = &order}));
done:
    finish_preparing(&order);
    host_free(plan);
    host_free(order.slot_words);
    host_free(order.packed_slots);
    host_lists_free(&order.lists);
    host_free(order.first_rows);
    host_free(order.targets);
    return status;
}
