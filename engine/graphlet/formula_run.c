#include "engine/graphlet/formula_run.h"

#include <math.h>

#include "engine/clique/cliques.h"
#include "engine/graph/announcing.h"
#include "engine/graph/memory/job_memory.h"
#include "engine/graph/stream/room.h"
#include "engine/graphlet/formula_rows.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/graphlet/plan/formula_fit.h"
#include "engine/graphlet/streamed/streamed_formulas.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { GRAPH_HOM_ROWS = 512, WORDS_SUMMED_AT_ONCE = 1 << 22 };

typedef struct {
    const gmine_graph *graph;
    const formula_plan *plan;
    work_unit work; /* What is left of it. */
    graphlet_columns columns;
    job_memory memory;
    const pass_times *times;
    double time_left; /* On one core. */
} formula_run;

/* The next step of the work, which should take this long. */
static work_unit take_share(formula_run *run, time_estimate time)
{
    if (time.on_one_core <= 0 || run->time_left <= 0) {
        return run->work;
    }
    double share = fmin(1, time.on_one_core / run->time_left);
    work_unit step = work_step(run->work, 0, share, 1);
    run->work = work_step(run->work, share, 1, 1);
    run->time_left -= time.on_one_core;
    return step;
}

/* Columns */

static uint64_t arc_count(const formula_run *run)
{
    return 2 * run->graph->facts.edge_count;
}

static gmine_status run_step(const formula_run *run, graphlet_step step, uint64_t item_count)
{
    return BACK_END(run->graph, run_step)(run->graph, (step_plan){step, item_count}, run->work,
                                          &run->columns);
}

static gmine_status sum_over_arcs(formula_run *run, graphlet_step step, uint64_t first, uint64_t end)
{
    run->columns.rows.first_arc = first;
    run->columns.rows.end_arc = end;
    return run->columns.sum_count ? run_step(run, step, divide_up(end - first, ARCS_PER_RUN)) : GMINE_OK;
}

static gmine_status allreduce_in_job_memory(const formula_run *run, uint64_t *words, uint64_t word_count)
{
    uint64_t *on_host = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(run->graph->context, on_host, min_u64(WORDS_SUMMED_AT_ONCE, word_count)));
    for (uint64_t first = 0; first < word_count; first += WORDS_SUMMED_AT_ONCE) {
        uint64_t count = min_u64(WORDS_SUMMED_AT_ONCE, word_count - first);
        TRY(job_to_host(run->graph, on_host, words + first, count * sizeof *words));
        TRY(allreduce_words(run->work, on_host, count));
        TRY(job_from_host(run->graph, run->work, words + first, on_host, count * sizeof *words));
    }
done:
    host_free(on_host);
    return status;
}

/* These are on one arc of each edge and fit 32 bits, so they travel in a quarter of their column's bytes. */
static gmine_status allreduce_triangles(formula_run *run)
{
    uint64_t edges = run->graph->facts.edge_count;
    uint64_t *words = NULL;
    job_memory memory = {.graph = run->graph};
    gmine_status status = GMINE_OK;
    TRY(job_memory_allocate(&memory, run->work, &JOB_ARRAY(words, divide_up(edges, 2)), 1));
    run->columns.edge_triangles = (uint32_t *)words;
    TRY(run_step(run, STEP_PACK_TRIANGLES, edges));
    TRY(allreduce_in_job_memory(run, words, divide_up(edges, 2)));
    TRY(run_step(run, STEP_UNPACK_TRIANGLES, edges));
done:
    job_memory_free(&memory);
    return status;
}

/* A pass only adds to its columns, so the ranks' parts add up. */
static gmine_status allreduce_column(formula_run *run, const planned_column *column)
{
    if (partition_is_whole(run->work.roots) || column_adds_linearly(run->plan, column)) {
        return GMINE_OK;
    }
    return column->name == SHAPE_TRIANGLE
               ? allreduce_triangles(run)
               : allreduce_in_job_memory(run, arc_column(&run->columns, column->sum.column), arc_count(run));
}

/* Every rank needs all the common neighbours. */
static gmine_status run_pass(formula_run *run, graphlet_pass pass)
{
    time_estimate time =
        time_for(pass == PASS_TRIANGLE_SUMS ? run->columns.sum_count : 1, run->times->shared[pass]);
    if (pass == PASS_CLIQUES && run->columns.shapes[SHAPE_5_CLIQUE]) {
        time = time_sum(time, run->times->shared[WORK_5_CLIQUE_COLUMN]);
    }
    work_unit work = take_share(run, time);
    run->columns.first_paired_vertex =
        first_vertex_of_degree(&run->graph->facts, pass == PASS_PAIR_TOTALS ? 3 : 2);
    return BACK_END(run->graph, run_pass)(
        run->graph, pass, pass == PASS_COMMON_NEIGHBOURS ? work_undivided(work) : work, &run->columns);
}

static gmine_status condition_column(formula_run *run, const planned_column *column)
{
    conditioned_pattern counted = pattern_of_column(column);
    count128 total = 0;
    return count_by_conditioning(
        run->graph, &counted, column->hubs, (row_credit){1, true},
        take_share(run, conditioning_time(column->hubs)),
        (result_sink){.counts = &total, .rows = {run->columns.shapes[column->name], 1, 1}});
}

/* Runs the pass if any of its columns is wanted. */
static gmine_status fill_shapes(formula_run *run, graphlet_pass pass)
{
    const formula_plan *plan = run->plan;
    RETURN_IF_FAILED(plan->needs >> pass & 1U ? run_pass(run, pass) : GMINE_OK);
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->name != SHAPE_COUNT && column->pass == pass) {
            bool is_mirrored = shape_needs_mirror(column->name) && !column->is_conditioned;
            run->columns.mirrored = run->columns.shapes[column->name];
            RETURN_IF_FAILED(column->is_conditioned ? condition_column(run, column) : GMINE_OK);
            RETURN_IF_FAILED(allreduce_column(run, column));
            RETURN_IF_FAILED(is_mirrored ? run_step(run, STEP_MIRROR, arc_count(run)) : GMINE_OK);
        }
    }
    return GMINE_OK;
}

static unsigned gather_sums(formula_run *run, unsigned roots, unsigned further_vertices)
{
    run->columns.sum_count = 0;
    for (unsigned i = 0; i < run->plan->column_count; i++) {
        if (column_is_sum(&run->plan->columns[i], roots, further_vertices)) {
            run->columns.sums[run->columns.sum_count++] = run->plan->columns[i].sum;
        }
    }
    return run->columns.sum_count;
}

/* A sum reads only columns with fewer further vertices than its own. */
static gmine_status fill_sums(formula_run *run, unsigned further_vertices)
{
    gather_sums(run, 1, further_vertices);
    RETURN_IF_FAILED(sum_over_arcs(run, STEP_VERTEX_SUMS, 0, arc_count(run)));
    RETURN_IF_FAILED(gather_sums(run, 2, further_vertices) ? run_pass(run, PASS_TRIANGLE_SUMS) : GMINE_OK);
    for (unsigned i = 0; i < run->plan->column_count; i++) {
        const planned_column *column = &run->plan->columns[i];
        RETURN_IF_FAILED(column_is_sum(column, 2, further_vertices) ? allreduce_column(run, column)
                                                                    : GMINE_OK);
    }
    return GMINE_OK;
}

static gmine_status list_common_neighbours(formula_run *run)
{
    graphlet_columns *columns = &run->columns;
    uint64_t arcs = arc_count(run);
    const job_array arrays[] = {JOB_ARRAY(columns->common_starts, arcs + 1),
                                JOB_ARRAY(columns->common_to_list, arcs),
                                JOB_ARRAY(columns->triangle_tops, arcs)};
    RETURN_IF_FAILED(job_memory_allocate(&run->memory, run->work, arrays,
                                         ARRAY_LENGTH(arrays) - !columns->shapes[SHAPE_5_CYCLE]));
    RETURN_IF_FAILED(run_step(run, STEP_COUNT_COMMON, arcs));
    RETURN_IF_FAILED(job_prefix_sums(run->graph, columns->common_to_list, arcs, columns->common_starts));
    uint64_t common_neighbours = 0;
    RETURN_IF_FAILED(
        job_to_host(run->graph, &common_neighbours, columns->common_starts + arcs, sizeof common_neighbours));
    RETURN_IF_FAILED(job_memory_allocate(&run->memory, run->work,
                                         &JOB_ARRAY(columns->common_neighbours, common_neighbours), 1));
    RETURN_IF_FAILED(run_pass(run, PASS_COMMON_NEIGHBOURS));
    /* That pass also made a start on this column, which the sum over the ranks must hold only once. */
    uint64_t *cycles = run->work.roots.index ? columns->shapes[SHAPE_5_CYCLE] : NULL;
    return cycles ? job_clear(run->graph, cycles, arcs * sizeof *cycles) : GMINE_OK;
}

/* A column's shape is connected, so the degree bounds the places of one of its further vertices, and the arcs
 * those of the other two. The bound also leaves a table's counts a bit for their marks. */
bool columns_fit(const graph_facts *facts)
{
    return !((count128)facts->edge_count * facts->max_degree >> 62);
}

static gmine_status fill_columns(formula_run *run)
{
    const formula_plan *plan = run->plan;
    const graph_facts *facts = &run->graph->facts;
    graphlet_columns *columns = &run->columns;
    run->time_left = formula_plan_time(facts, plan, run->times).on_one_core;
    RETURN_IF_FAILED(job_csr(run->graph, run->work, &columns->graph));
    const job_array small_arrays[] = {
        JOB_ARRAY(columns->totals, TOTAL_COUNT), JOB_ARRAY(columns->reverse_positions, arc_count(run)),
        JOB_ARRAY(columns->vertex_columns, (uint64_t)facts->vertex_count * formula_column_count(plan, 1))};
    RETURN_IF_FAILED(job_memory_allocate(&run->memory, run->work, small_arrays, ARRAY_LENGTH(small_arrays)));
    RETURN_IF_FAILED(job_memory_allocate(
        &run->memory, run->work,
        &JOB_ARRAY(columns->arc_columns, arc_count(run) * formula_column_count(plan, 2)), 1));
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->name != SHAPE_COUNT) {
            columns->shapes[column->name] = arc_column(columns, column->sum.column);
        }
    }
    RETURN_IF_FAILED(run_step(run, STEP_REVERSE_ARCS, facts->edge_count));
    RETURN_IF_FAILED(fill_shapes(run, PASS_TRIANGLES));
    RETURN_IF_FAILED(plan->needs >> PASS_COMMON_NEIGHBOURS & 1U ? list_common_neighbours(run) : GMINE_OK);
    const graphlet_pass passes[] = {PASS_CLIQUES,  PASS_4_CYCLES, PASS_WEIGHTED_4_CYCLES,
                                    PASS_5_CYCLES, PASS_PAIRS,    PASS_LINKS};
    for (size_t i = 0; i < ARRAY_LENGTH(passes); i++) {
        RETURN_IF_FAILED(fill_shapes(run, passes[i]));
    }
    for (unsigned further_vertices = 1; further_vertices <= MAX_FACTORS; further_vertices++) {
        RETURN_IF_FAILED(fill_sums(run, further_vertices));
    }
    return GMINE_OK;
}

static void gather_homs(formula_run *run, const planned_hom *homs, size_t count)
{
    for (run->columns.sum_count = 0; run->columns.sum_count < count; run->columns.sum_count++) {
        run->columns.sums[run->columns.sum_count].first = homs[run->columns.sum_count].factors;
    }
}

/* The whole graph */

static gmine_status find_totals(formula_run *run, count128 *totals)
{
    uint32_t needs = run->plan->needs;
    RETURN_IF_FAILED(needs >> PASS_5_CYCLE_TOTAL & 1U ? run_pass(run, PASS_5_CYCLE_TOTAL) : GMINE_OK);
    RETURN_IF_FAILED(needs >> PASS_PAIR_TOTALS & 1U ? run_pass(run, PASS_PAIR_TOTALS) : GMINE_OK);
    count_total found[TOTAL_COUNT];
    RETURN_IF_FAILED(job_to_host(run->graph, found, run->columns.totals, sizeof found));
    for (unsigned i = 0; i < TOTAL_COUNT; i++) {
        totals[i] = count_total_value(&found[i]);
    }
    count128 *cliques = &totals[TOTAL_5_CLIQUE];
    RETURN_IF_FAILED(needs >> WORK_5_CLIQUE_TOTAL & 1U
                         ? count_cliques_by_listing(run->graph, &(clique_plan){.size = MAX_GRAPHLET_SIZE},
                                                    run->work, count_sink(cliques))
                         : GMINE_OK);
    RETURN_IF_FAILED(allreduce_counts(run->work, totals, TOTAL_COUNT));
    *cliques = count_multiply(*cliques, CLIQUE_MAPPINGS);
    totals[TOTAL_5_WALKS] = count_subtract(totals[TOTAL_5_WALKS], totals[TOTAL_5_WALKS_OFF_CYCLES]);
    return GMINE_OK;
}

/* No more than the columns have sums for. `spread` has room for the batch's rows. */
static gmine_status sum_some_homs(formula_run *run, const planned_hom *homs, size_t count,
                                  count_total *spread, count128 *sums)
{
    row_batch *rows = &run->columns.rows;
    uint64_t bytes = rows->count * count * sizeof *spread;
    gather_homs(run, homs, count);
    RETURN_IF_FAILED(job_clear(run->graph, rows->homs, bytes));
    RETURN_IF_FAILED(sum_over_arcs(run, STEP_GRAPH_HOMS, 0, arc_count(run)));
    RETURN_IF_FAILED(job_to_host(run->graph, spread, rows->homs, bytes));
    for (size_t i = 0; i < count; i++) {
        /* Unless it reads a rank's part of a column, every rank has found the whole sum. */
        bool counts_here = !run->work.roots.index || reads_linear_column(run->plan, &homs[i].factors);
        for (uint64_t row = 0; counts_here && row < rows->count; row++) {
            sums[i] = count_add(sums[i], count_total_value(&spread[row * count + i]));
        }
    }
    return GMINE_OK;
}

/* The sums start at zero. */
static gmine_status sum_graph_homs(formula_run *run, const planned_hom *homs, size_t count, count128 *sums)
{
    row_batch *rows = &run->columns.rows;
    rows->count = min_u64(GRAPH_HOM_ROWS, 1 + arc_count(run) / GRAPH_HOM_ROWS);
    uint64_t cells = rows->count * min_u64(count, MAX_SUMS);
    bool has_products = false;
    for (size_t i = 0; i < count; i++) {
        has_products |= homs[i].total == NO_TOTAL;
    }
    count128 totals[TOTAL_COUNT] = {0};
    count_total *spread = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(run->graph->context, spread, cells));
    TRY(has_products ? job_memory_allocate(&run->memory, run->work, &JOB_ARRAY(rows->homs, cells), 1)
                     : GMINE_OK);
    for (size_t first = 0; has_products && first < count; first += MAX_SUMS) {
        TRY(sum_some_homs(run, homs + first, min_u64(count - first, MAX_SUMS), spread, sums + first));
    }
    TRY(allreduce_counts(run->work, sums, count));
    TRY(find_totals(run, totals));
    for (size_t i = 0; i < count; i++) {
        sums[i] = homs[i].total == NO_TOTAL ? sums[i] : totals[homs[i].total];
    }
done:
    host_free(spread);
    return status;
}

static gmine_status count_in_graph(formula_run *run, result_sink sink)
{
    count128 sums[MAX_ORBITS] = {0};
    RETURN_IF_FAILED(sum_graph_homs(run, run->plan->homs, run->plan->homs_used, sums));
    solve_totals(run->plan, sums, sink);
    return GMINE_OK;
}

/* Vertices and edges */

static gmine_status find_row_homs(void *state, work_unit work)
{
    formula_run *run = state;
    const row_batch *rows = &run->columns.rows;
    run->work = work;
    if (run->plan->list.root == ROOT_EDGE) {
        return run_step(run, STEP_EDGE_HOMS, rows->count);
    }
    const uint64_t *offsets = run->columns.graph.offsets + rows->first;
    uint64_t first_arc = 0;
    uint64_t end_arc = 0;
    RETURN_IF_FAILED(job_to_host(run->graph, &first_arc, offsets, sizeof first_arc));
    RETURN_IF_FAILED(job_to_host(run->graph, &end_arc, offsets + rows->count, sizeof end_arc));
    RETURN_IF_FAILED(
        job_clear(run->graph, rows->homs, rows->count * run->plan->homs_used * sizeof *rows->homs));
    return sum_over_arcs(run, STEP_VERTEX_HOMS, first_arc, end_arc);
}

static gmine_status count_by_row(formula_run *run, result_sink sink)
{
    const graph_facts *facts = &run->graph->facts;
    row_solver solver = {.memory.graph = run->graph, .plan = run->plan, .columns = &run->columns};
    gmine_status status = GMINE_OK;
    gather_homs(run, run->plan->homs, run->plan->homs_used);
    TRY(row_solver_start(&solver, run->work, job_bytes_left(run->graph) / 8));
    TRY(solve_rows(&solver, 0, run->plan->list.root == ROOT_EDGE ? facts->edge_count : facts->vertex_count,
                   find_row_homs, run, run->work, sink));
done:
    row_solver_free(&solver);
    return status;
}

/* Streaming keeps the columns on the host, which saves the CPU nothing. */
static needs_in_place needs_of(const graph_facts *facts, const formula_plan *plan)
{
    uint64_t per_arc = sizeof(uint32_t) + sizeof(uint64_t) * formula_column_count(plan, 2);
    return (needs_in_place){.device_bytes =
                                2 * facts->edge_count * per_arc +
                                sizeof(uint64_t) * facts->vertex_count * formula_column_count(plan, 1)};
}

/* The streamed pair passes have no classes of hubs. */
static gmine_status start_run(const gmine_graph *graph, const formula_plan *plan, const pass_times *times,
                              work_unit work, formula_run *run)
{
    *run = (formula_run){.graph = graph,
                         .plan = plan,
                         .work = work,
                         .columns.hubs.first_hub = graph->facts.vertex_count,
                         .memory.graph = graph,
                         .times = times};
    return plan->needs & PAIR_PASSES && !work.room
               ? hub_classes_create(&run->memory, work, &run->columns.hubs)
               : GMINE_OK;
}

gmine_status evaluate_homs(const gmine_graph *graph, const formula_plan *plan, const pass_times *times,
                           const planned_hom *homs, size_t count, work_unit work, result_sink sink)
{
    formula_run run;
    gmine_status status = GMINE_OK;
    TRY(start_run(graph, plan, times, work, &run));
    TRY(fill_columns(&run));
    TRY(sum_graph_homs(&run, homs, count, sink.counts));
done:
    job_memory_free(&run.memory);
    return status;
}

gmine_status evaluate_formulas(const gmine_graph *graph, formula_plan *plan, work_unit work, result_sink sink)
{
    if (!columns_fit(&graph->facts)) {
        return SET_ERROR(graph->context, GMINE_ERROR_OVERFLOW,
                         "these closed forms need the edges times the largest degree to stay below 2^62");
    }
    pass_times times = {0};
    double seconds = 0;
    work.room = 0;
    RETURN_IF_FAILED(formulas_can_stream(&graph->facts, plan)
                         ? choose_streaming(graph, needs_of(&graph->facts, plan), &work)
                         : GMINE_OK);
    formula_run run;
    gmine_status status = GMINE_OK;
    TRY(start_run(graph, plan, &times, work, &run));
    TRY(formula_plan_fit(graph, work, run.columns.hubs.first_hub, plan, &times, &seconds));
    run.work.room = plan->conditions ? 0 : work.room;
    announce_seconds(graph, run.work, seconds);
    if (run.work.room) {
        return stream_formulas(graph, plan, work, sink);
    }
    TRY(fill_columns(&run));
    TRY(plan->list.root == ROOT_NONE ? count_in_graph(&run, sink) : count_by_row(&run, sink));
done:
    job_memory_free(&run.memory);
    return status;
}
