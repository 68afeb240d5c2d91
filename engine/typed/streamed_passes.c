#include "engine/typed/streamed_passes.h"

#include "engine/clique/streamed/streamed_cliques.h"

/* The ranges' columns. */
enum { NEIGHBOUR_TYPES, TYPE_COUNTS, WEDGES };

typedef struct {
    const gmine_graph *graph;
    typed_plan plan;
    typed_pass pass;
    range_contents streamed;
    const vertex_range *lower; /* Of two that are resident. */
} typed_sweep;

static gmine_status run_between(typed_sweep *sweep, const vertex_range *own, const vertex_range *probed,
                                const vertex_range *third, work_unit work)
{
    typed_plan_aim(&sweep->plan, sweep->pass, own, probed, third);
    return run_typed_pass(sweep->graph, &sweep->plan, work, (result_sink){0});
}

static gmine_status probe_resident(void *state, const vertex_range *own, work_unit work)
{
    typed_sweep *sweep = state;
    if (sweep->pass == TYPED_CYCLES) {
        sweep->plan.wedges = words_in(own, WEDGES);
        RETURN_IF_FAILED(
            count_wedges(sweep->graph, work, &sweep->plan.endpoints, own, ALL_LOWER, sweep->plan.wedges));
    }
    return run_between(sweep, own, work.range, sweep->lower ? sweep->lower : work.range, work);
}

static gmine_status probe_streamed(void *state, const vertex_range *probed, work_unit work)
{
    return run_between(state, work.range, probed, probed, work);
}

static gmine_status list_resident_types(typed_sweep *sweep, work_unit work)
{
    sweep->plan.neighbour_types = work.range->columns[NEIGHBOUR_TYPES];
    sweep->plan.type_counts = work.range->columns[TYPE_COUNTS];
    return list_neighbour_types(sweep->graph, work, &sweep->plan, work.range);
}

static gmine_status take_third_members(void *state, const vertex_range *third, work_unit work)
{
    typed_sweep *sweep = state;
    return run_between(sweep, sweep->lower, work.range, third, work);
}

static gmine_status count_around_triples(void *state, const vertex_range *lower, work_unit work)
{
    typed_sweep *sweep = state;
    sweep->lower = lower;
    RETURN_IF_FAILED(lower == work.range ? list_resident_types(sweep, work) : GMINE_OK);
    return stream_ranges(work, &sweep->streamed, MEETS_LOWER, true, take_third_members, sweep);
}

static gmine_status count_around_resident(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    RETURN_IF_FAILED(list_resident_types(sweep, work));
    return sweep->pass == TYPED_VERTICES
               ? probe_resident(sweep, work.range, work)
               : stream_ranges(work, &sweep->streamed, MEETS_LOWER, true, probe_resident, sweep);
}

static gmine_status count_triangles_into(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    return visit_own_and_stream(work, &sweep->streamed, MEETS_LOWER, probe_resident, sweep);
}

static gmine_status count_cliques_in_matrices(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    job_memory memory = {.graph = sweep->graph};
    gmine_status status = GMINE_OK;
    TRY(allocate_matrices(&memory, work, 2 * sweep->plan.packing.link_bits));
    sweep->plan.fills_matrices = true;
    TRY(visit_own_and_stream(work_step(work, 0, 2, 3), &sweep->streamed, MEETS_HIGHER, probe_streamed,
                             sweep));
    sweep->plan.fills_matrices = false;
    TRY(probe_streamed(sweep, work.range, work_step(work, 2, 3, 3)));
done:
    job_memory_free(&memory);
    return status;
}

static gmine_status count_cycles_between(void *state, const vertex_range *lower, work_unit work)
{
    typed_sweep *sweep = state;
    sweep->lower = lower;
    job_memory memory = {.graph = sweep->graph};
    gmine_status status = GMINE_OK;
    TRY(transpose_ranges(&memory, work, lower, sweep->plan.packing.link_bits > 1, &sweep->plan.endpoints));
    TRY(stream_ranges(work, &sweep->streamed, MEETS_HIGHER, true, probe_resident, sweep));
done:
    job_memory_free(&memory);
    return status;
}

static gmine_status count_cycles_to(void *state, work_unit work)
{
    return count_cycles_between(state, work.range, work);
}

static gmine_status stream_typed_pass(const gmine_graph *graph, const typed_plan *plan, typed_pass pass,
                                      work_unit work)
{
    unsigned directions = plan->packing.link_bits > 1 ? WITH_DIRECTIONS : 0;
    typed_sweep sweep = {
        graph, *plan, pass, {.lists = WITH_NEIGHBOURS | WITH_OUT_OFFSETS | directions}, NULL};
    range_contents resident = sweep.streamed;
    if (pass == TYPED_CYCLES) {
        resident.lists = plan->packing.size == 4 ? WITH_OFFSETS | directions : resident.lists;
        resident.spare_bytes[BY_ARC] = TRANSPOSING_BYTES;
        sweep.streamed.columns[WEDGES] =
            (range_column){NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof *plan->wedges};
        return plan->packing.size == 4
                   ? for_each_resident_range(graph, work, &resident, MEETS_HIGHER, count_cycles_to, &sweep)
                   : for_each_resident_pair(graph, work, &resident, count_cycles_between, &sweep);
    }
    if (pass == TYPED_CLIQUES && plan->packing.size == 3) {
        return for_each_resident_range(graph, work, &resident, MEETS_LOWER, count_triangles_into, &sweep);
    }
    if (pass == TYPED_CLIQUES) {
        plan_for_matrices(&resident, 2 * plan->packing.link_bits);
        return for_each_resident_range(graph, work, &resident, MEETS_HIGHER, count_cliques_in_matrices,
                                       &sweep);
    }
    (void)plan_neighbour_types(&graph->facts, &sweep.plan);
    uint32_t most = sweep.plan.most_types;
    resident.lists = WITH_NEIGHBOURS | directions;
    resident.columns[NEIGHBOUR_TYPES] = (range_column){NULL, most ? BY_VERTEX : BY_ARC, COLUMN_SCRATCH,
                                                       max_u32(most, 1) * (unsigned)sizeof(type_count)};
    resident.columns[TYPE_COUNTS] =
        (range_column){NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof *plan->type_counts};
    if (pass == TYPED_EDGES && plan->members == MAX_MEMBERS) {
        resident.lists |= WITH_OUT_NEIGHBOURS;
        return for_each_resident_pair(graph, work, &resident, count_around_triples, &sweep);
    }
    sweep.streamed.lists |= WITH_OUT_NEIGHBOURS;
    return for_each_resident_range(graph, work, &resident, MEETS_LOWER, count_around_resident, &sweep);
}

gmine_status typed_plan_run(const gmine_graph *graph, typed_plan *plan, typed_pass pass, work_unit work)
{
    return work.room ? stream_typed_pass(graph, plan, pass, work) : run_in_place(graph, plan, pass, work);
}

gmine_status typed_plan_prepare(job_memory *memory, const uint32_t *labels, work_unit *work, typed_plan *plan)
{
    const gmine_graph *graph = memory->graph;
    uint64_t bytes = 12 * (uint64_t)graph->facts.vertex_count +
                     sizeof(type_count) * plan_neighbour_types(&graph->facts, plan);
    needs_in_place needs = {.host_bytes = bytes, .device_bytes = bytes};
    RETURN_IF_FAILED(choose_streaming(graph, needs, work));
    plan->labels = !labels && work->room && plan->packing.label_bits ? graph->labels : labels;
    RETURN_IF_FAILED(
        plan->labels
            ? job_memory_mirror(memory, *work, JOB_ARRAY(plan->labels, graph->facts.vertex_count), false)
            : GMINE_OK);
    if (!work->room) {
        return prepare_in_place(memory, *work, plan);
    }
    /* The labels have taken a part, and the sink will take another. */
    RETURN_IF_FAILED(choose_streaming(graph, needs, work));
    *work = with_part_of_room(*work, 0.75);
    return GMINE_OK;
}
