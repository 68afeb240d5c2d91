#include "engine/graphlet/streamed/streamed_wedges.h"

#include "engine/graph/stream/sweep.h"
#include "engine/graphlet/bicliques.h"

typedef struct {
    const gmine_graph *graph;
    range_contents roots;
    bool has_faster_kernels;
    wedge_plan plan;
    count128 count;
} wedge_sweep;

static gmine_status take_roots(void *state, const vertex_range *roots, work_unit work)
{
    wedge_sweep *sweep = state;
    wedge_plan *plan = &sweep->plan;
    count128 count = 0;
    plan->roots = *roots;
    if (sweep->has_faster_kernels) {
        RETURN_IF_FAILED(count_bicliques(sweep->graph,
                                         &(biclique_plan){plan->centres, roots, &plan->endpoints}, work,
                                         count_sink(&count)));
    } else {
        RETURN_IF_FAILED(count_wedges(sweep->graph, work, &plan->endpoints, roots, plan->centres == 2,
                                      words_in(roots, ROOT_WEDGES)));
        RETURN_IF_FAILED(run_wedge_pass(sweep->graph, plan, work, count_sink(&count)));
    }
    sweep->count = count_add(sweep->count, count);
    return GMINE_OK;
}

static gmine_status take_endpoints(void *state, work_unit work)
{
    wedge_sweep *sweep = state;
    void *cycles = work.range->columns[ARC_CYCLES];
    sweep->plan.endpoint_cycles.cells = cycles;
    sweep->plan.first_endpoint_arc = work.range->first[BY_ARC];
    job_memory memory = {.graph = sweep->graph};
    gmine_status status = GMINE_OK;
    TRY(transpose_range(&memory, work, cycles != NULL, &sweep->plan.endpoints));
    TRY(stream_ranges(work, &sweep->roots, MEETS_HIGHER, true, take_roots, sweep));
done:
    job_memory_free(&memory);
    return status;
}

static gmine_status sweep_wedges(const gmine_graph *graph, unsigned centres, work_unit work,
                                 cell_column arc_cycles, count128 *count)
{
    wedge_sweep sweep = {graph,
                         {.lists = WITH_NEIGHBOURS},
                         ON_GPU(graph) && !arc_cycles.cells,
                         {.centres = centres, .endpoint_cycles = arc_cycles},
                         0};
    range_column cycles = {arc_cycles.cells, BY_ARC, COLUMN_ADDED,
                           arc_cycles.cells ? cell_bytes(arc_cycles.is_narrow) : 0};
    range_contents endpoints = {.lists = WITH_OFFSETS, .spare_bytes[BY_ARC] = TRANSPOSING_BYTES};
    endpoints.columns[ARC_CYCLES] = sweep.roots.columns[ARC_CYCLES] = cycles;
    if (sweep.has_faster_kernels) {
        sweep.roots.lists |= centres == 2 ? WITH_OUT_OFFSETS : 0;
    } else {
        sweep.roots.columns[ROOT_WEDGES] = (range_column){NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof(uint64_t)};
    }
    gmine_status status =
        for_each_resident_range(graph, work, &endpoints, MEETS_HIGHER, take_endpoints, &sweep);
    *count = sweep.count;
    return status;
}

gmine_status stream_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count)
{
    return sweep_wedges(graph, centres, work, (cell_column){0}, count);
}

gmine_status stream_cycles_by_arc(const gmine_graph *graph, work_unit work, cell_column arc_cycles)
{
    count128 unused = 0;
    return sweep_wedges(graph, 2, work, arc_cycles, &unused);
}
