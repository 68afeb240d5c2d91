#include "engine/graphlet/formula_run.h"

#include "engine/clique/cliques.h"
#include "engine/graph/job_memory.h"
#include "engine/graph/stream/room.h"
#include "engine/graphlet/formula_rows.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/graphlet/streamed/streamed_formulas.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { GRAPH_HOM_ROWS = 512, WORDS_SUMMED_AT_ONCE = 1 << 22 };

typedef struct {
    const gmine_graph *graph;
    const formula_plan *plan;
    work_unit work;
    graphlet_columns columns;
    job_memory memory;
} formula_run;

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
static gmine_status run_pass(const formula_run *run, graphlet_pass pass)
{
    return BACK_END(run->graph, run_pass)(
        run->graph, pass, pass == PASS_COMMON_NEIGHBOURS ? work_undivided(run->work) : run->work,
        &run->columns);
}

/* Runs the pass if any of its columns is wanted. */
static gmine_status fill_shapes(formula_run *run, graphlet_pass pass)
{
    const planned_column *end = run->plan->columns + run->plan->column_count;
    bool wanted = false;
    for (const planned_column *column = run->plan->columns; column < end; column++) {
        wanted |= column->name != SHAPE_COUNT && column->pass == pass;
    }
    RETURN_IF_FAILED(wanted ? run_pass(run, pass) : GMINE_OK);
    for (const planned_column *column = run->plan->columns; column < end; column++) {
        if (column->name != SHAPE_COUNT && column->pass == pass) {
            run->columns.mirrored = run->columns.shapes[column->name];
            RETURN_IF_FAILED(allreduce_column(run, column));
            RETURN_IF_FAILED(shape_needs_mirror(column->name) ? run_step(run, STEP_MIRROR, arc_count(run))
                                                              : GMINE_OK);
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
static gmine_status check_columns_fit(const gmine_graph *graph)
{
    if ((count128)graph->facts.edge_count * graph->facts.max_degree >> 62) {
        return SET_ERROR(graph->context, GMINE_ERROR_OVERFLOW,
                         "these closed forms need the edges times the largest degree to stay below 2^62");
    }
    return GMINE_OK;
}

static gmine_status fill_columns(formula_run *run)
{
    const formula_plan *plan = run->plan;
    const graph_facts *facts = &run->graph->facts;
    graphlet_columns *columns = &run->columns;
    RETURN_IF_FAILED(job_csr(run->graph, run->work, &columns->graph));
    columns->first_paired_vertex = first_vertex_of_degree(facts, plan->list.root == ROOT_NONE ? 3 : 2);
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
    RETURN_IF_FAILED(plan->needs_common_neighbours ? list_common_neighbours(run) : GMINE_OK);
    const graphlet_pass passes[] = {PASS_CLIQUES, PASS_4_CYCLES, PASS_5_CYCLES, PASS_PAIRS, PASS_LINKS};
    for (size_t i = 0; i < ARRAY_LENGTH(passes); i++) {
        RETURN_IF_FAILED(fill_shapes(run, passes[i]));
    }
    for (unsigned further_vertices = 1; further_vertices <= MAX_FACTORS; further_vertices++) {
        RETURN_IF_FAILED(fill_sums(run, further_vertices));
    }
    for (columns->sum_count = 0; columns->sum_count < plan->homs_used; columns->sum_count++) {
        columns->sums[columns->sum_count].first = plan->homs[columns->sum_count].factors;
    }
    return GMINE_OK;
}

/* The whole graph */

static gmine_status find_totals(formula_run *run, const bool *wanted, count128 *totals)
{
    RETURN_IF_FAILED(wanted[TOTAL_5_WALKS] ? run_pass(run, PASS_5_CYCLE_TOTAL) : GMINE_OK);
    RETURN_IF_FAILED(wanted[TOTAL_K23] || wanted[TOTAL_K23_PLUS_EDGE] ? run_pass(run, PASS_PAIR_TOTALS)
                                                                      : GMINE_OK);
    count_total found[TOTAL_COUNT];
    RETURN_IF_FAILED(job_to_host(run->graph, found, run->columns.totals, sizeof found));
    for (unsigned i = 0; i < TOTAL_COUNT; i++) {
        totals[i] = count_total_value(&found[i]);
    }
    count128 *cliques = &totals[TOTAL_5_CLIQUE];
    RETURN_IF_FAILED(wanted[TOTAL_5_CLIQUE]
                         ? count_cliques_by_listing(run->graph, &(clique_plan){.size = MAX_GRAPHLET_SIZE},
                                                    run->work, count_sink(cliques))
                         : GMINE_OK);
    RETURN_IF_FAILED(allreduce_counts(run->work, totals, TOTAL_COUNT));
    *cliques = count_multiply(*cliques, CLIQUE_MAPPINGS);
    totals[TOTAL_5_WALKS] = count_subtract(totals[TOTAL_5_WALKS], totals[TOTAL_5_WALKS_OFF_CYCLES]);
    return GMINE_OK;
}

static gmine_status sum_graph_homs(formula_run *run, count_total *homs, count128 *sums)
{
    const formula_plan *plan = run->plan;
    row_batch *rows = &run->columns.rows;
    bool wanted[TOTAL_COUNT + 1] = {0};
    for (unsigned i = 0; i < plan->homs_used; i++) {
        wanted[plan->homs[i].total] = true;
    }
    if (wanted[NO_TOTAL]) {
        RETURN_IF_FAILED(job_memory_allocate(&run->memory, run->work,
                                             &JOB_ARRAY(rows->homs, rows->count * plan->homs_used), 1));
        RETURN_IF_FAILED(sum_over_arcs(run, STEP_GRAPH_HOMS, 0, arc_count(run)));
        RETURN_IF_FAILED(
            job_to_host(run->graph, homs, rows->homs, rows->count * plan->homs_used * sizeof *homs));
    }
    for (unsigned i = 0; i < plan->homs_used; i++) {
        /* Unless it reads a rank's part of a column, every rank has found the whole sum. */
        bool counts_here = !run->work.roots.index || reads_linear_column(plan, &plan->homs[i].factors);
        for (uint64_t row = 0; counts_here && row < rows->count; row++) {
            sums[i] = count_add(sums[i], count_total_value(&homs[row * plan->homs_used + i]));
        }
    }
    RETURN_IF_FAILED(allreduce_counts(run->work, sums, plan->homs_used));
    count128 totals[TOTAL_COUNT] = {0};
    RETURN_IF_FAILED(find_totals(run, wanted, totals));
    for (unsigned i = 0; i < plan->homs_used; i++) {
        sums[i] = plan->homs[i].total == NO_TOTAL ? sums[i] : totals[plan->homs[i].total];
    }
    return GMINE_OK;
}

static gmine_status count_in_graph(formula_run *run, result_sink sink)
{
    const formula_plan *plan = run->plan;
    run->columns.rows.count = min_u64(GRAPH_HOM_ROWS, 1 + arc_count(run) / GRAPH_HOM_ROWS);
    count_total *homs = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(run->graph->context, homs, run->columns.rows.count * plan->homs_used));
    count128 sums[MAX_ORBITS] = {0};
    gmine_status status = sum_graph_homs(run, homs, sums);
    solve_totals(plan, sums, sink);
    host_free(homs);
    return status;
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

gmine_status evaluate_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                               result_sink sink)
{
    RETURN_IF_FAILED(check_columns_fit(graph));
    work.room = 0;
    RETURN_IF_FAILED(formulas_can_stream(&graph->facts, plan)
                         ? choose_streaming(graph, needs_of(&graph->facts, plan), &work)
                         : GMINE_OK);
    if (work.room) {
        return stream_formulas(graph, plan, work, sink);
    }
    formula_run run = {.graph = graph, .plan = plan, .work = work, .memory.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(fill_columns(&run));
    TRY(plan->list.root == ROOT_NONE ? count_in_graph(&run, sink) : count_by_row(&run, sink));
done:
    job_memory_free(&run.memory);
    return status;
}
