#include "engine/graph/pieces/build_in_pieces.h"

#include "engine/graph/arc_marks.h"
#include "engine/graph/back_ends.h"
#include "engine/graph/degree_order.h"
#include "engine/graph/pieces/sorted_runs.h"
#include "engine/graph/stream/sweep.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/host_memory.h"

/* A key and its spare, and a byte for the sort itself. */
enum { BYTES_PER_KEY = 17, BYTES_PER_SLOT = 5 };

typedef struct {
    gmine_graph *graph;
    csr_view *view;
    sorted_runs runs;
    job_memory memory;
    degree_order order;
    uint8_t *edge_directions; /* On the host, until the whole lists have them. */
    uint64_t edges_written;
} piece_builder;

static key_plan key_layout(const gmine_graph *graph, const edge_list *edges)
{
    unsigned bits = max_u32(1, bit_width(edges->slot_count));
    return (key_plan){.first_bits = bits,
                      .second_bits = bits,
                      .direction_bits = graph->facts.directed ? 2 : 0,
                      .symmetric = edges->symmetric};
}

uint64_t keys_in_a_piece(const gmine_graph *graph, const edge_list *edges)
{
    key_plan layout = key_layout(graph, edges);
    uint64_t parts = graph->context->forced_parts;
    if (layout.first_bits + layout.second_bits + layout.direction_bits > 64) {
        return 0;
    }
    if (parts || !ON_GPU(graph)) {
        return parts ? max_u64(parts, divide_up(graph->facts.rows, parts)) : 0;
    }
    uint64_t budget = cuda_state_of(graph).largest_pool;
    /* The rest is for sorting. Large blocks are taken in whole pages. */
    uint64_t block = budget > DEVICE_PAGE ? budget / 16 * 15 / DEVICE_PAGE * DEVICE_PAGE : budget / 2;
    uint64_t for_slots = (uint64_t)BYTES_PER_SLOT * edges->slot_count;
    if (budget < LEAST_POOL || 3 * for_slots > 2 * block) {
        return 0;
    }
    uint64_t keys = (block - for_slots) / BYTES_PER_KEY;
    return graph->facts.rows > keys * MOST_RUNS ? 0 : min_u64(keys, max_u64(graph->facts.rows, MOST_RUNS));
}

static gmine_status count_degrees(void *state, work_unit work)
{
    return run_key_step(state, COUNT_DEGREES, work);
}

static gmine_status order_vertices(piece_builder *build, work_unit work)
{
    gmine_graph *graph = build->graph;
    const key_plan *plan = &build->runs.plan;
    uint32_t slots = build->runs.edges->slot_count;
    uint32_t *degrees = NULL;
    uint8_t *has_loop = NULL;
    key_totals totals = {0};
    gmine_status status = GMINE_OK;
    TRY(job_to_host(graph, &totals, plan->totals, sizeof totals));
    graph->facts.self_loops = totals.self_loops;
    graph->facts.arc_count = totals.arcs;
    TRY(HOST_ALLOCATE(graph->context, degrees, slots));
    TRY(HOST_ALLOCATE(graph->context, has_loop, slots));
    TRY(job_to_host(graph, degrees, plan->by_vertex, slots * sizeof *degrees));
    TRY(job_to_host(graph, has_loop, plan->has_loop, slots));
    build->order = (degree_order){.degrees = degrees, .has_loop = has_loop};
    TRY(order_by_degree(graph, build->runs.edges, work, &build->order));
    TRY(job_from_host(graph, work, plan->by_vertex, build->order.vertex_of_slot, slots * sizeof *degrees));
done:
    host_free(degrees);
    host_free(has_loop);
    host_free(build->order.vertex_of_slot);
    return status;
}

static gmine_status write_lists(piece_builder *build, uint32_t *lists, uint8_t *directions, uint64_t first,
                                work_unit work)
{
    const key_plan *plan = &build->runs.plan;
    RETURN_IF_FAILED(run_key_step(&build->runs, SPLIT_KEYS, work));
    RETURN_IF_FAILED(job_to_host(build->graph, lists + first, plan->spare, plan->count * sizeof *lists));
    return directions ? job_to_host(build->graph, directions + first, split_directions(plan), plan->count)
                      : GMINE_OK;
}

static gmine_status write_out_lists(void *state, work_unit work)
{
    piece_builder *build = state;
    uint64_t first = build->edges_written;
    build->edges_written += build->runs.plan.count;
    return write_lists(build, build->view->out_neighbours, build->edge_directions, first, work);
}

static gmine_status allocate_lists(const piece_builder *build, work_unit work, uint64_t count,
                                   uint32_t **lists, uint8_t **directions)
{
    gmine_context *context = build->graph->context;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, *lists, count));
    RETURN_IF_FAILED(build->graph->facts.directed ? HOST_ALLOCATE(context, *directions, round_up(count, 4))
                                                  : GMINE_OK);
    return touch_pages(work_step(work, 0, 0, 1), *lists, count * sizeof **lists);
}

static gmine_status make_oriented_graph(piece_builder *build, work_unit work)
{
    gmine_graph *graph = build->graph;
    sorted_runs *runs = &build->runs;
    key_plan *plan = &runs->plan;
    uint32_t slots = runs->edges->slot_count;
    const job_array arrays[] = {JOB_ARRAY(plan->keys, runs->capacity), JOB_ARRAY(plan->spare, runs->capacity),
                                JOB_ARRAY(plan->by_vertex, slots), JOB_ARRAY(plan->has_loop, slots),
                                JOB_ARRAY(plan->totals, 1)};
    RETURN_IF_FAILED(job_memory_allocate(&build->memory, work, arrays, ARRAY_LENGTH(arrays)));
    RETURN_IF_FAILED(cut_into_runs(runs));
    RETURN_IF_FAILED(sort_each_run(runs, PACK_ROWS, work_step(work, 0, 2, 7)));
    RETURN_IF_FAILED(merge_runs(runs, work_step(work, 2, 3, 7), count_degrees, runs));
    RETURN_IF_FAILED(order_vertices(build, work_step(work, 3, 3, 7)));
    RETURN_IF_FAILED(sort_each_run(runs, RENUMBER_ENDS, work_step(work, 3, 5, 7)));
    RETURN_IF_FAILED(job_clear(graph, plan->by_vertex, slots * sizeof *plan->by_vertex));
    RETURN_IF_FAILED(allocate_lists(build, work_step(work, 5, 5, 7), graph->facts.edge_count,
                                    &build->view->out_neighbours, &build->edge_directions));
    RETURN_IF_FAILED(merge_runs(runs, work_step(work, 5, 7, 7), write_out_lists, build));
    return job_to_host(graph, build->order.lengths, plan->by_vertex,
                       graph->facts.vertex_count * sizeof *plan->by_vertex);
}

static gmine_status gather_from(void *state, const vertex_range *lower, work_unit work)
{
    sorted_runs *runs = state;
    runs->plan.lower = *lower;
    return run_key_step(runs, GATHER_ARCS, work);
}

static gmine_status make_range_of_lists(void *state, work_unit work)
{
    piece_builder *build = state;
    key_plan *plan = &build->runs.plan;
    range_contents lower = {.lists = WITH_OUT_NEIGHBOURS};
    lower.columns[EDGE_DIRECTIONS] =
        (range_column){build->edge_directions, BY_EDGE, COLUMN_READ, build->graph->facts.directed};
    plan->resident = *work.range;
    plan->count = range_size(work.range, BY_ARC);
    plan->first_bits = bit_width(range_size(work.range, BY_VERTEX));
    plan->by_vertex = NULL;
    const job_array arrays[] = {JOB_ARRAY(plan->keys, plan->count), JOB_ARRAY(plan->spare, plan->count),
                                JOB_ARRAY(plan->totals, 1)};
    gmine_status status = GMINE_OK;
    TRY(job_memory_allocate(&build->memory, work, arrays, ARRAY_LENGTH(arrays)));
    TRY(stream_ranges(work, &lower, MEETS_LOWER, true, gather_from, &build->runs));
    TRY(run_key_step(&build->runs, SORT_KEYS, work));
    TRY(write_lists(build, build->view->neighbours, build->view->directions, work.range->first[BY_ARC],
                    work_step(work, 1, 1, 1)));
done:
    job_memory_free(&build->memory);
    return status;
}

static gmine_status make_whole_lists(piece_builder *build, work_unit work)
{
    gmine_graph *graph = build->graph;
    RETURN_IF_FAILED(allocate_lists(build, work, 2 * graph->facts.edge_count, &build->view->neighbours,
                                    &build->view->directions));
    /* A hub may be larger than a range. */
    RETURN_IF_FAILED(ON_GPU(graph) ? cuda_start_spilling(graph) : GMINE_OK);
    RETURN_IF_FAILED(choose_streaming(graph, (needs_in_place){0}, &work));
    return for_each_resident_range(graph, work, &(range_contents){.spare_bytes[BY_ARC] = BYTES_PER_KEY},
                                   MEETS_LOWER, make_range_of_lists, build);
}

gmine_status build_in_pieces(gmine_graph *graph, edge_list *edges, work_unit work)
{
    piece_builder *build = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, build, 1));
    build->graph = graph;
    build->view = &graph->placement->host;
    build->memory.graph = build->runs.graph = graph;
    build->runs.edges = edges;
    build->runs.plan = key_layout(graph, edges);
    build->runs.capacity = keys_in_a_piece(graph, edges);
    work = work_undivided(work);
    TRY(make_oriented_graph(build, work_step(work, 0, 2, 3)));
    job_memory_free(&build->memory);
    edge_list_free_rows(edges);
    TRY(place_out_lists(graph, build->order.lengths));
    host_free(build->order.lengths);
    build->order.lengths = NULL;
    TRY(make_whole_lists(build, work_step(work, 2, 3, 3)));
done:
    job_memory_free(&build->memory);
    host_free(build->order.lengths);
    host_free(build->edge_directions);
    host_free(build->runs.block_starts);
    host_free(build);
    return status;
}
