#include "engine/graphlet/streamed/wedges/streamed_wedges.h"

#include <string.h>

#include "engine/graph/stream/sweep.h"
#include "engine/graphlet/bicliques.h"

typedef struct {
    const gmine_graph *graph;
    range_contents roots;
    bool has_faster_kernels, keeps_arcs;
    wedge_plan plan;
    count128 counts[GROUP_TOTALS];
} wedge_sweep;

static const range_column root_wedges = {NULL, BY_VERTEX, COLUMN_SCRATCH, sizeof(uint64_t)};

const char *wedge_stage(const wedge_plan *plan)
{
    if (plan->pass == WEDGES_OF_BICLIQUES) {
        return biclique_stage(plan->centres);
    }
    return pass_stage(plan->pass == WEDGES_OF_PAIRS ? PASS_PAIRS : PASS_5_CYCLES);
}

static gmine_status take_roots(void *state, const vertex_range *roots, work_unit work)
{
    wedge_sweep *sweep = state;
    wedge_plan *plan = &sweep->plan;
    count128 counts[GROUP_TOTALS] = {0};
    plan->roots = *roots;
    if (sweep->has_faster_kernels) {
        RETURN_IF_FAILED(count_bicliques(sweep->graph,
                                         &(biclique_plan){plan->centres, roots, &plan->endpoints}, work,
                                         count_sink(counts)));
    } else {
        RETURN_IF_FAILED(count_wedges(sweep->graph, work, &plan->endpoints, roots, plan->bounds,
                                      words_in(roots, ROOT_WEDGES)));
        RETURN_IF_FAILED(run_wedge_pass(sweep->graph, plan, work, count_sink(counts)));
    }
    for (unsigned i = 0; i < GROUP_TOTALS; i++) {
        sweep->counts[i] = count_add(sweep->counts[i], counts[i]);
    }
    return GMINE_OK;
}

static void aim_at(endpoint_range *endpoints, const vertex_range *range)
{
    *endpoints = (endpoint_range){range->lists,
                                  (uint32_t)range->first[BY_VERTEX],
                                  (uint32_t)range->end[BY_VERTEX],
                                  {range->columns[ARC_CYCLES], endpoints->cycles.is_narrow}};
}

static gmine_status take_endpoint_pair(void *state, const vertex_range *lower, work_unit work)
{
    wedge_sweep *sweep = state;
    aim_at(&sweep->plan.lower, lower);
    aim_at(&sweep->plan.higher, work.range);
    job_memory memory = {.graph = sweep->graph};
    gmine_status status = GMINE_OK;
    bool takes_all_roots = sweep->plan.bounds == ANY_WEDGES;
    TRY(transpose_ranges(&memory, work, lower, sweep->keeps_arcs, &sweep->plan.endpoints));
    TRY(stream_ranges(work_step(work, 0, 1, 1 + takes_all_roots), &sweep->roots, MEETS_HIGHER, true,
                      take_roots, sweep));
    TRY(takes_all_roots
            ? stream_ranges(work_step(work, 1, 2, 2), &sweep->roots, MEETS_LOWER, false, take_roots, sweep)
            : GMINE_OK);
done:
    job_memory_free(&memory);
    return status;
}

static gmine_status take_endpoints(void *state, work_unit work)
{
    return take_endpoint_pair(state, work.range, work);
}

static gmine_status sweep_wedges(const gmine_graph *graph, wedge_plan plan, work_unit work,
                                 cell_column arc_cycles, count128 counts[GROUP_TOTALS])
{
    bool has_far_edges = plan.pass == WEDGES_OF_5_CYCLES;
    plan.lower.cycles = plan.higher.cycles = arc_cycles;
    wedge_sweep sweep = {.graph = graph,
                         .roots.lists = WITH_NEIGHBOURS,
                         .has_faster_kernels = ON_GPU(graph) && !arc_cycles.cells && !has_far_edges,
                         .keeps_arcs = arc_cycles.cells,
                         .plan = plan};
    range_column cycles = {arc_cycles.cells, BY_ARC, COLUMN_ADDED,
                           arc_cycles.cells ? cell_bytes(arc_cycles.is_narrow) : 0};
    range_contents endpoints = {.lists = WITH_OFFSETS | (has_far_edges ? WITH_OUT_NEIGHBOURS : 0),
                                .spare_bytes[BY_ARC] = TRANSPOSING_BYTES};
    endpoints.columns[ARC_CYCLES] = sweep.roots.columns[ARC_CYCLES] = cycles;
    if (sweep.has_faster_kernels) {
        sweep.roots.lists |= plan.centres == 2 ? WITH_OUT_OFFSETS : 0;
    } else {
        sweep.roots.columns[ROOT_WEDGES] = root_wedges;
    }
    RETURN_IF_FAILED(
        has_far_edges
            ? for_each_resident_pair(graph, work, &endpoints, take_endpoint_pair, &sweep)
            : for_each_resident_range(graph, work, &endpoints, MEETS_HIGHER, take_endpoints, &sweep));
    memcpy(counts, sweep.counts, sizeof sweep.counts);
    return GMINE_OK;
}

gmine_status stream_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count)
{
    count128 counts[GROUP_TOTALS] = {0};
    wedge_plan plan = {WEDGES_OF_BICLIQUES, centres, .bounds = centres == 2 ? ALL_LOWER : ENDPOINTS_LOWER};
    gmine_status status = sweep_wedges(graph, plan, work, (cell_column){0}, counts);
    *count = counts[0];
    return status;
}

gmine_status stream_cycles_by_arc(const gmine_graph *graph, unsigned length, work_unit work,
                                  cell_column arc_cycles)
{
    count128 unused[GROUP_TOTALS];
    wedge_plan plan = {length == 4 ? WEDGES_OF_BICLIQUES : WEDGES_OF_5_CYCLES, 2, .bounds = ALL_LOWER};
    return sweep_wedges(graph, plan, work, arc_cycles, unused);
}

gmine_status stream_5_walks(const gmine_graph *graph, work_unit work, count128 walks[GROUP_TOTALS])
{
    return sweep_wedges(graph, (wedge_plan){WEDGES_OF_5_CYCLES, .bounds = ALL_LOWER}, work, (cell_column){0},
                        walks);
}

gmine_status stream_pairs(const gmine_graph *graph, const graphlet_columns *links, bool has_columns,
                          range_column arc_triangles, work_unit work, count128 *mappings)
{
    wedge_sweep sweep = {.graph = graph,
                         .roots.lists = WITH_NEIGHBOURS,
                         .keeps_arcs = true,
                         .plan = {WEDGES_OF_PAIRS, has_columns ? 2 : 3,
                                  has_columns ? ANY_WEDGES : ENDPOINTS_LOWER, .links = *links}};
    sweep.plan.links.first_paired_vertex = first_vertex_of_degree(&graph->facts, sweep.plan.centres);
    sweep.roots.columns[ROOT_WEDGES] = root_wedges;
    if (links->shapes[SHAPE_HOUSE_WALL] || links->shapes[SHAPE_HOUSE_FLOOR]) {
        sweep.roots.columns[ROOT_ARC_TRIANGLES] = arc_triangles;
    }
    RETURN_IF_FAILED(work.range->end[BY_VERTEX] > sweep.plan.links.first_paired_vertex
                         ? take_endpoints(&sweep, work)
                         : GMINE_OK);
    *mappings = count_add(*mappings, sweep.counts[0]);
    return GMINE_OK;
}
