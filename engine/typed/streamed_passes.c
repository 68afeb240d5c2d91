#include "engine/typed/streamed_passes.h"

#include "engine/clique/streamed/streamed_cliques.h"

/* The ranges' columns. */
enum { NEIGHBOUR_TYPES, TYPE_COUNTS, WEDGES };

typedef struct {
    const gmine_graph *graph;
    typed_plan plan;
    typed_pass pass;
    range_contents streamed;
} typed_sweep;

static gmine_status run_between(typed_sweep *sweep, const vertex_range *own, const vertex_range *probed,
                                work_unit work)
{
    typed_plan_aim(&sweep->plan, sweep->pass, own, probed);
    return run_typed_pass(sweep->graph, &sweep->plan, work, (result_sink){0});
}

static gmine_status probe_resident(void *state, const vertex_range *own, work_unit work)
{
    typed_sweep *sweep = state;
    if (sweep->pass == TYPED_CYCLES) {
        sweep->plan.wedges = words_in(own, WEDGES);
        RETURN_IF_FAILED(
            count_wedges(sweep->graph, work, &sweep->plan.endpoints, own, true, sweep->plan.wedges));
    }
    return run_between(sweep, own, work.range, work);
}

static gmine_status probe_streamed(void *state, const vertex_range *probed, work_unit work)
{
    return run_between(state, work.range, probed, work);
}

static gmine_status count_around_resident(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    sweep->plan.neighbour_types = work.range->columns[NEIGHBOUR_TYPES];
    sweep->plan.type_counts = work.range->columns[TYPE_COUNTS];
    RETURN_IF_FAILED(list_neighbour_types(sweep->graph, work, &sweep->plan, work.range));
    return sweep->pass == TYPED_VERTICES
               ? probe_resident(sweep, work.range, work)
               : stream_ranges(work, &sweep->streamed, MEETS_LOWER, true, probe_resident, sweep);
}

static gmine_status count_triangles_into(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    return visit_own_and_stream(work, &sweep->streamed, MEETS_LOWER, probe_resident, sweep);
}

static gmine_status count_4_cliques_at(void *state, work_unit work)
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

static gmine_status count_cycles_to(void *state, work_unit work)
{
    typed_sweep *sweep = state;
    job_memory memory = {.graph = sweep->graph};
    gmine_status status = GMINE_OK;
    TRY(transpose_range(&memory, work, sweep->plan.packing.link_bits > 1, &sweep->plan.endpoints));
    TRY(stream_ranges(work, &sweep->streamed, MEETS_HIGHER, true, probe_resident, sweep));
done:
    job_memory_free(&memory);
    return status;
}

gmine_status stream_typed_pass(const gmine_graph *graph, const typed_plan *plan, typed_pass pass,
                               work_unit work)
{
    unsigned directions = plan->packing.link_bits > 1 ? WITH_DIRECTIONS : 0;
    typed_sweep sweep = {graph, *plan, pass, {.lists = WITH_NEIGHBOURS | WITH_OUT_OFFSETS | directions}};
    range_contents resident = sweep.streamed;
    if (pass == TYPED_CYCLES) {
        resident =
            (range_contents){.lists = WITH_OFFSETS | directions, .spare_bytes[BY_ARC] = TRANSPOSING_BYTES};
        sweep.streamed.columns[WEDGES] =
            (range_column){NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof *plan->wedges};
        return for_each_resident_range(graph, work, &resident, MEETS_HIGHER, count_cycles_to, &sweep);
    }
    if (pass == TYPED_CLIQUES && plan->packing.size == 3) {
        return for_each_resident_range(graph, work, &resident, MEETS_LOWER, count_triangles_into, &sweep);
    }
    if (pass == TYPED_CLIQUES) {
        plan_for_matrices(&resident, 2 * plan->packing.link_bits);
        return for_each_resident_range(graph, work, &resident, MEETS_HIGHER, count_4_cliques_at, &sweep);
    }
    (void)plan_neighbour_types(&graph->facts, &sweep.plan);
    uint32_t most = sweep.plan.most_types;
    resident.lists = WITH_NEIGHBOURS | directions;
    resident.columns[NEIGHBOUR_TYPES] = (range_column){NULL, most ? BY_VERTEX : BY_ARC, COLUMN_SCRATCH,
                                                       max_u32(most, 1) * (unsigned)sizeof(type_count)};
    resident.columns[TYPE_COUNTS] =
        (range_column){NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof *plan->type_counts};
    sweep.streamed.lists |= WITH_OUT_NEIGHBOURS;
    return for_each_resident_range(graph, work, &resident, MEETS_LOWER, count_around_resident, &sweep);
}
