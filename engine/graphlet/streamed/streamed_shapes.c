#include "engine/graphlet/streamed/streamed_shapes.h"

#include "engine/clique/streamed/streamed_cliques.h"
#include "engine/graphlet/streamed/link_ranges.h"
#include "engine/graphlet/streamed/wedges/streamed_wedges.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    host_columns *host;
    const planned_column *columns[SHAPE_COUNT]; /* NULL for those that are not wanted. */
    bool wants_total[TOTAL_COUNT + 1];
    count128 *totals;
    uint64_t *link_starts;
} shape_run;

static unsigned place_of(const planned_column *column)
{
    return EDGE_COLUMNS + column->sum.column;
}

/* Shapes that are counted by edge, or by arc */

static gmine_status credit_cliques_at(void *state, work_unit work)
{
    host_columns *host = state;
    RETURN_IF_FAILED(set_matrix_form(host->graph, work, true));
    return visit_own_and_stream(work, &host->lower, MEETS_HIGHER, take_passing_higher, host);
}

static gmine_status fill_cliques(host_columns *host, const planned_column *column, work_unit work)
{
    begin_sweep(host, column->name == SHAPE_4_CLIQUE ? CREDIT_4_CLIQUES : CREDIT_5_CLIQUES);
    host->step.sums[0].column = (uint8_t)place_of(column);
    use_column(host, &host->lower, place_of(column), COLUMN_ADDED);
    return stream_matrices(host->graph, work, host->lower, credit_cliques_at, host);
}

static gmine_status fill_cycles(host_columns *host, const planned_column *column, work_unit work)
{
    bool is_narrow = host->step.is_narrow[place_of(column)];
    RETURN_IF_FAILED(add_host_column(host, FOLDED_ARCS, BY_ARC, 1, is_narrow, work));
    RETURN_IF_FAILED(stream_cycles_by_arc(host->graph, column->counted.size, work_step(work, 0, 2, 3),
                                          (cell_column){host->columns[FOLDED_ARCS].host, is_narrow}));
    RETURN_IF_FAILED(allreduce_host_column(host, FOLDED_ARCS, work));
    begin_sweep(host, FOLD_ARCS);
    host->step.sums[0].column = (uint8_t)place_of(column);
    host->higher.lists = WITH_NEIGHBOURS;
    use_column(host, &host->higher, FOLDED_ARCS, COLUMN_READ);
    use_column(host, &host->lower, place_of(column), COLUMN_WRITTEN);
    RETURN_IF_FAILED(sweep_higher_ends(host, work_step(work, 2, 3, 3)));
    drop_host_column(host, FOLDED_ARCS);
    return GMINE_OK;
}

static gmine_status start_column(host_columns *host, const planned_column *column, work_unit work)
{
    RETURN_IF_FAILED(add_host_column(host, place_of(column), BY_EDGE,
                                     shape_needs_mirror(column->name) ? 1 : 2,
                                     cells_are_narrow(&host->graph->facts, column->counted.size - 2), work));
    count128 unused[SMALL_CLIQUE_COUNTS];
    switch (column->pass) {
    case PASS_TRIANGLES:
        RETURN_IF_FAILED(stream_edge_sums(host->graph, work, host->columns[place_of(column)].host, unused));
        return allreduce_host_column(host, place_of(column), work);
    case PASS_CLIQUES:
        return fill_cliques(host, column, work);
    case PASS_4_CYCLES:
    case PASS_5_CYCLES:
        return fill_cycles(host, column, work);
    default:
        return GMINE_OK;
    }
}

/* Shapes that need links */

static gmine_status measure_links(shape_run *run, work_unit work)
{
    host_columns *host = run->host;
    uint32_t vertices = host->graph->facts.vertex_count;
    RETURN_IF_FAILED(add_host_column(host, ARC_TRIANGLES, BY_ARC, 1, true, work));
    RETURN_IF_FAILED(add_host_column(host, LINK_SIZES, BY_VERTEX, 1, false, work));
    begin_sweep(host, UNFOLD_TRIANGLES);
    host->step.sums[0].column = (uint8_t)place_of(run->columns[SHAPE_TRIANGLE]);
    host->higher.lists = WITH_NEIGHBOURS;
    use_column(host, &host->lower, host->step.sums[0].column, COLUMN_READ);
    use_column(host, &host->higher, ARC_TRIANGLES, COLUMN_WRITTEN);
    use_column(host, &host->higher, LINK_SIZES, COLUMN_WRITTEN);
    RETURN_IF_FAILED(sweep_edges(host, work));
    RETURN_IF_FAILED(allreduce_host_column(host, ARC_TRIANGLES, work));
    RETURN_IF_FAILED(allreduce_host_column(host, LINK_SIZES, work));
    RETURN_IF_FAILED(HOST_ALLOCATE(work.context, run->link_starts, (uint64_t)vertices + 1));
    const uint64_t *sizes = host->columns[LINK_SIZES].host;
    for (uint32_t vertex = 0; vertex < vertices; vertex++) {
        run->link_starts[vertex + 1] = run->link_starts[vertex] + sizes[vertex];
    }
    drop_host_column(host, LINK_SIZES);
    return GMINE_OK;
}

static gmine_status count_in_links(void *state, link_step_plan *links, work_unit work)
{
    shape_run *run = state;
    const gmine_graph *graph = run->host->graph;
    count_total wheels;
    RETURN_IF_FAILED(BACK_END(graph, run_pass)(graph, PASS_LINKS, work, &links->columns));
    RETURN_IF_FAILED(job_to_host(graph, &wheels, links->columns.totals + TOTAL_WHEEL, sizeof wheels));
    run->totals[TOTAL_WHEEL] = count_add(run->totals[TOTAL_WHEEL], count_total_value(&wheels));
    links->step = DISCOUNT_TAILED_WALKS;
    return run->columns[SHAPE_5_CYCLE]
               ? run_link_step(graph, links, work_step(work, 1, 1, 1), (result_sink){0})
               : GMINE_OK;
}

static gmine_status count_pairs_with_links(void *state, link_step_plan *links, work_unit work)
{
    shape_run *run = state;
    return stream_pairs(run->host->graph, &links->columns, links->cells, run->host->columns[ARC_TRIANGLES],
                        work, &run->totals[TOTAL_K23_PLUS_EDGE]);
}

/* The pass over pairs also takes the weighted 4-cycles, and that over links the tails of the 5-cycles. They
 * have a sweep each, because ranges with the arrays of both would be many more. */
typedef struct {
    uint32_t passes;
    graph_total total;
    link_sweep sweep;
} shape_sweep;

static const shape_sweep over_links = {
    1U << PASS_LINKS | 1U << PASS_5_CYCLES, TOTAL_WHEEL, {.visit = count_in_links}};
static const shape_sweep over_pairs = {
    1U << PASS_PAIRS | 1U << PASS_WEIGHTED_4_CYCLES,
    TOTAL_K23_PLUS_EDGE,
    {.spare_bytes_per_arc = TRANSPOSING_BYTES, .visit = count_pairs_with_links}};

static gmine_status sweep_if_wanted(shape_run *run, const shape_sweep *kind, work_unit work)
{
    link_sweep sweep = kind->sweep;
    sweep.host = run->host;
    sweep.state = run;
    bool is_wanted = run->wants_total[kind->total];
    for (arc_shape name = 0; name < SHAPE_COUNT; name++) {
        if (run->columns[name] && kind->passes >> run->columns[name]->pass & 1U) {
            is_wanted = sweep.credits[name] = true;
            sweep.places[name] = place_of(run->columns[name]);
        }
    }
    if (!is_wanted) {
        return GMINE_OK;
    }
    RETURN_IF_FAILED(run->link_starts ? GMINE_OK : measure_links(run, work_step(work, 0, 0, 1)));
    sweep.triangle_place = place_of(run->columns[SHAPE_TRIANGLE]);
    sweep.link_starts = run->link_starts;
    return sweep_links(&sweep, work);
}

/* The other totals */

static gmine_status add_5_cliques(void *state, work_unit work)
{
    shape_run *run = state;
    count128 cliques = 0;
    RETURN_IF_FAILED(count_cliques_by_listing(run->host->graph, &(clique_plan){.size = MAX_GRAPHLET_SIZE},
                                              work, count_sink(&cliques)));
    run->totals[TOTAL_5_CLIQUE] =
        count_add(run->totals[TOTAL_5_CLIQUE], count_multiply(cliques, CLIQUE_MAPPINGS));
    return GMINE_OK;
}

static gmine_status find_totals(shape_run *run, work_unit work)
{
    const gmine_graph *graph = run->host->graph;
    count128 *totals = run->totals;
    RETURN_IF_FAILED(run->wants_total[TOTAL_5_WALKS]
                         ? stream_5_walks(graph, work_step(work, 0, 6, 8), &totals[TOTAL_5_WALKS])
                         : GMINE_OK);
    RETURN_IF_FAILED(run->wants_total[TOTAL_K23]
                         ? stream_bicliques(graph, 3, work_step(work, 6, 7, 8), &totals[TOTAL_K23])
                         : GMINE_OK);
    totals[TOTAL_K23] = count_multiply(totals[TOTAL_K23], K23_AUTOMORPHISMS);
    RETURN_IF_FAILED(
        run->wants_total[TOTAL_5_CLIQUE]
            ? stream_matrices(graph, work_step(work, 7, 8, 8), (range_contents){0}, add_5_cliques, run)
            : GMINE_OK);
    RETURN_IF_FAILED(allreduce_counts(work, totals, TOTAL_COUNT));
    totals[TOTAL_5_WALKS] = count_subtract(totals[TOTAL_5_WALKS], totals[TOTAL_5_WALKS_OFF_CYCLES]);
    return GMINE_OK;
}

gmine_status stream_shapes(host_columns *host, const formula_plan *plan, work_unit work,
                           count128 totals[TOTAL_COUNT])
{
    shape_run run = {.host = host};
    run.totals = totals;
    unsigned count = 0;
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->name != SHAPE_COUNT) {
            run.columns[column->name] = column;
            count++;
        }
    }
    for (unsigned i = 0; i < plan->homs_used; i++) {
        run.wants_total[plan->homs[i].total] = true;
    }
    /* Sweeps of links and of 5-cycles take most of the time, if there are any. */
    double later =
        plan->needs >> PASS_COMMON_NEIGHBOURS & 1U || plan->needs >> PASS_5_CYCLE_TOTAL & 1U ? count + 1 : 0;
    double all = count + 3 * later;
    gmine_status status = GMINE_OK;
    for (unsigned name = 0, done = 0; name < SHAPE_COUNT; name++) {
        TRY(run.columns[name] ? start_column(host, run.columns[name], work_step(work, done, done + 1, all))
                              : GMINE_OK);
        done += run.columns[name] != NULL;
    }
    TRY(sweep_if_wanted(&run, &over_links, work_step(work, count, count + later, all)));
    TRY(sweep_if_wanted(&run, &over_pairs, work_step(work, count + later, all - later, all)));
    TRY(find_totals(&run, work_step(work, all - later, all, all)));
    for (arc_shape name = SHAPE_TRIANGLE + 1; name < SHAPE_COUNT; name++) {
        TRY(run.columns[name] ? allreduce_host_column(host, place_of(run.columns[name]), work) : GMINE_OK);
    }
done:
    drop_host_column(host, ARC_TRIANGLES);
    host_free(run.link_starts);
    return status;
}
