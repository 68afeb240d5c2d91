#include "engine/graphlet/formula_run.h"

#include <string.h>

#include "engine/clique/cliques.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/jobs/same_graph.h"
#include "engine/runtime/host_memory.h"

enum {
    MAX_BLOCKS = 8,
    PART_ALIGNMENT = 256,
    GRAPH_TERM_ROWS = 512,
    MOST_BATCH_COUNTS = 1 << 21,
    ARCS_SUMMED_AT_ONCE = 1 << 20
};

typedef struct {
    gmine_graph *graph;
    const graphlet_operators *operators;
    const term_plan *plan;
    graphlet_work work;
    bool shares_triangles;
    void *blocks[MAX_BLOCKS];
    unsigned block_count;
} term_run;

/* Memory */

/* Arrays that share a block, because taking one from a GPU is slow. */
typedef struct {
    void *pointer; /* To the pointer that receives it. */
    uint64_t bytes;
} block_part;

#define PART(array, count) ((block_part){&(array), (count) * sizeof *(array)})

static gmine_status allocate_parts(term_run *run, const block_part *parts, size_t part_count)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < part_count; i++) {
        bytes += round_up(parts[i].bytes, PART_ALIGNMENT);
    }
    void **block = &run->blocks[run->block_count++];
    RETURN_IF_FAILED(run->operators->allocate_zeroed(run->graph, bytes, block));
    char *next = *block;
    for (size_t i = 0; i < part_count; i++) {
        memcpy(parts[i].pointer, &next, sizeof next);
        next += round_up(parts[i].bytes, PART_ALIGNMENT);
    }
    return GMINE_OK;
}

static void release_blocks(term_run *run)
{
    while (run->block_count) {
        run->operators->release(run->graph, run->blocks[--run->block_count]);
    }
}

static gmine_status to_host(const term_run *run, void *target, const void *source, uint64_t bytes)
{
    return run->operators->to_host(run->graph, target, source, bytes);
}

/* Columns */

static uint64_t arc_count(const term_run *run)
{
    return 2 * run->graph->facts.edge_count;
}

static gmine_status run_step(const term_run *run, graphlet_step step, uint64_t item_count)
{
    return run->operators->run_step(run->graph, "summing over edges", step, item_count, &run->work);
}

static gmine_status sum_over_arcs(term_run *run, graphlet_step step, uint64_t first, uint64_t end)
{
    run->work.rows.first_arc = first;
    run->work.rows.end_arc = end;
    return run->work.sum_count ? run_step(run, step, divide_up(end - first, ARCS_PER_RUN)) : GMINE_OK;
}

/* Every rank needs all the apexes. */
static bool is_shared(const term_run *run, graphlet_pass pass)
{
    bool by_triangle = pass == PASS_TRIANGLES || pass == PASS_TRIANGLE_SUMS;
    return !share_is_whole(run->graph->context->share) &&
           (by_triangle ? run->shares_triangles : pass != PASS_APEXES);
}

/* A pass only adds to its columns, so the shares add up. They must, before any product is taken. */
static gmine_status sum_over_team(const term_run *run, graphlet_pass pass, uint64_t *column)
{
    if (!is_shared(run, pass)) {
        return GMINE_OK;
    }
    uint64_t *words = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(run->graph->context, words, min_u64(ARCS_SUMMED_AT_ONCE, arc_count(run))));
    for (uint64_t first = 0; first < arc_count(run); first += ARCS_SUMMED_AT_ONCE) {
        uint64_t count = min_u64(ARCS_SUMMED_AT_ONCE, arc_count(run) - first);
        TRY(to_host(run, words, column + first, count * sizeof *words));
        TRY(team_sum_words(run->graph->context, words, count));
        TRY(run->operators->from_host(run->graph, column + first, words, count * sizeof *words));
    }
done:
    host_free(words);
    return status;
}

static gmine_status run_pass(term_run *run, graphlet_pass pass)
{
    static const char *const stages[PASS_COUNT] = {
        [PASS_TRIANGLES] = "counting triangles",
        [PASS_TRIANGLE_SUMS] = "summing over triangles",
        [PASS_APEXES] = "listing triangles",
        [PASS_CLIQUES] = "counting cliques",
        [PASS_4_CYCLES] = "counting 4-cycles",
        [PASS_5_CYCLES] = "counting 5-cycles",
        [PASS_5_CYCLE_TOTAL] = "counting 5-cycles",
        [PASS_PAIRS] = "counting common neighbours",
        [PASS_PAIR_TOTALS] = "counting common neighbours",
        [PASS_LINKS] = "counting wheels",
    };
    run->work.share = is_shared(run, pass) ? run->graph->context->share : (work_share){0};
    return run->operators->run_pass(run->graph, stages[pass], pass, &run->work);
}

/* Runs the pass if any of its columns is wanted. */
static gmine_status fill_shapes(term_run *run, graphlet_pass pass)
{
    const planned_column *end = run->plan->columns + run->plan->column_count;
    bool wanted = false;
    for (const planned_column *column = run->plan->columns; column < end; column++) {
        wanted |= column->name != SHAPE_COUNT && column->pass == pass;
    }
    RETURN_IF_FAILED(wanted ? run_pass(run, pass) : GMINE_OK);
    for (const planned_column *column = run->plan->columns; column < end; column++) {
        if (column->name != SHAPE_COUNT && column->pass == pass) {
            run->work.mirrored = run->work.shapes[column->name];
            RETURN_IF_FAILED(sum_over_team(run, pass, run->work.mirrored));
            RETURN_IF_FAILED(shape_needs_mirror(column->name) ? run_step(run, STEP_MIRROR, arc_count(run))
                                                              : GMINE_OK);
        }
    }
    return GMINE_OK;
}

static unsigned gather_sums(term_run *run, unsigned roots, unsigned further_vertices)
{
    run->work.sum_count = 0;
    for (unsigned i = 0; i < run->plan->column_count; i++) {
        const planned_column *column = &run->plan->columns[i];
        if (column->name == SHAPE_COUNT && column->roots == roots &&
            column->counted.size == roots + further_vertices) {
            run->work.sums[run->work.sum_count++] = column->sum;
        }
    }
    return run->work.sum_count;
}

/* A sum reads only columns with fewer further vertices than its own. */
static gmine_status fill_sums(term_run *run, unsigned further_vertices)
{
    gather_sums(run, 1, further_vertices);
    RETURN_IF_FAILED(sum_over_arcs(run, STEP_VERTEX_SUMS, 0, arc_count(run)));
    RETURN_IF_FAILED(gather_sums(run, 2, further_vertices) ? run_pass(run, PASS_TRIANGLE_SUMS) : GMINE_OK);
    for (const column_sum *sum = run->work.sums; sum < run->work.sums + run->work.sum_count; sum++) {
        RETURN_IF_FAILED(sum_over_team(run, PASS_TRIANGLE_SUMS, arc_column(&run->work, sum->column)));
    }
    return GMINE_OK;
}

static gmine_status list_apexes(term_run *run)
{
    graphlet_work *work = &run->work;
    uint64_t arcs = arc_count(run);
    const block_part parts[] = {PART(work->apex_starts, arcs + 1), PART(work->apexes_to_list, arcs),
                                PART(work->triangle_tops, arcs)};
    RETURN_IF_FAILED(allocate_parts(run, parts, ARRAY_LENGTH(parts) - !work->shapes[SHAPE_5_CYCLE]));
    RETURN_IF_FAILED(run_step(run, STEP_COUNT_APEXES, arcs));
    RETURN_IF_FAILED(
        run->operators->exclusive_sums(run->graph, work->apexes_to_list, arcs, work->apex_starts));
    uint64_t apexes = 0;
    RETURN_IF_FAILED(to_host(run, &apexes, work->apex_starts + arcs, sizeof apexes));
    RETURN_IF_FAILED(allocate_parts(run, &PART(work->apexes, apexes), 1));
    RETURN_IF_FAILED(run_pass(run, PASS_APEXES));
    /* That pass also made a start on this column, which the team's sum must hold only once. */
    uint64_t *cycles = run->graph->context->share.index ? work->shapes[SHAPE_5_CYCLE] : NULL;
    return cycles ? run->operators->clear(run->graph, cycles, arcs * sizeof *cycles) : GMINE_OK;
}

/* A column's shape is connected, so the degree bounds the places of one of its further vertices, and the arcs
 * those of the other two. The bound also leaves a table's counts room for their marks. */
static gmine_status check_columns_fit(const gmine_graph *graph)
{
    if ((count128)graph->facts.edge_count * graph->facts.max_degree >> 62) {
        return SET_ERROR(graph->context, GMINE_ERROR_OVERFLOW,
                         "these closed forms need the edges times the largest degree to stay below 2^62");
    }
    return GMINE_OK;
}

static gmine_status fill_columns(const running_job *job, term_run *run)
{
    const term_plan *plan = run->plan;
    const graph_facts *facts = &run->graph->facts;
    graphlet_work *work = &run->work;
    RETURN_IF_FAILED(check_columns_fit(run->graph));
    RETURN_IF_FAILED(job_shares_triangles(job, &run->shares_triangles));
    work->graph = run->operators->view(run->graph);
    work->first_paired_rank = first_rank_of_degree(facts, plan->list.root == ROOT_NONE ? 3 : 2);
    const block_part small_parts[] = {
        PART(work->totals, TOTAL_COUNT), PART(work->twins, arc_count(run)),
        PART(work->vertex_columns, (uint64_t)facts->vertex_count * plan_column_count(plan, 1))};
    RETURN_IF_FAILED(allocate_parts(run, small_parts, ARRAY_LENGTH(small_parts)));
    RETURN_IF_FAILED(
        allocate_parts(run, &PART(work->arc_columns, arc_count(run) * plan_column_count(plan, 2)), 1));
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->name != SHAPE_COUNT) {
            work->shapes[column->name] = arc_column(work, column->sum.column);
        }
    }
    RETURN_IF_FAILED(run_step(run, STEP_TWINS, facts->edge_count));
    RETURN_IF_FAILED(fill_shapes(run, PASS_TRIANGLES));
    RETURN_IF_FAILED(plan->needs_apexes ? list_apexes(run) : GMINE_OK);
    const graphlet_pass passes[] = {PASS_CLIQUES, PASS_4_CYCLES, PASS_5_CYCLES, PASS_PAIRS, PASS_LINKS};
    for (size_t i = 0; i < ARRAY_LENGTH(passes); i++) {
        RETURN_IF_FAILED(fill_shapes(run, passes[i]));
    }
    for (unsigned further_vertices = 1; further_vertices <= MAX_FACTORS; further_vertices++) {
        RETURN_IF_FAILED(fill_sums(run, further_vertices));
    }
    for (work->sum_count = 0; work->sum_count < plan->term_count; work->sum_count++) {
        work->sums[work->sum_count].first = plan->terms[work->sum_count].factors;
    }
    return GMINE_OK;
}

/* The whole graph */

static count_total total_of(count128 count)
{
    return (count_total){{(uint64_t)count, (uint64_t)(count >> 64), count_overflowed(count)}};
}

static gmine_status find_totals(term_run *run, const backend *operators, const bool *wanted, count128 *totals)
{
    enum { CLIQUE_MAPPINGS = 5 * 4 * 3 * 2 };
    RETURN_IF_FAILED(wanted[TOTAL_5_WALKS] ? run_pass(run, PASS_5_CYCLE_TOTAL) : GMINE_OK);
    RETURN_IF_FAILED(wanted[TOTAL_K23] || wanted[TOTAL_K23_PLUS_EDGE] ? run_pass(run, PASS_PAIR_TOTALS)
                                                                      : GMINE_OK);
    count_total found[TOTAL_COUNT];
    RETURN_IF_FAILED(to_host(run, found, run->work.totals, sizeof found));
    for (unsigned i = 0; i < TOTAL_COUNT; i++) {
        totals[i] = count_total_value(&found[i]);
    }
    count128 *cliques = &totals[TOTAL_5_CLIQUE];
    RETURN_IF_FAILED(wanted[TOTAL_5_CLIQUE]
                         ? operators->cliques->descend(run->graph, MAX_GRAPHLET_SIZE, cliques)
                         : GMINE_OK);
    RETURN_IF_FAILED(team_sum_counts(run->graph->context, totals, TOTAL_COUNT));
    *cliques = count_multiply(*cliques, CLIQUE_MAPPINGS);
    totals[TOTAL_5_WALKS] = count_subtract(totals[TOTAL_5_WALKS], totals[TOTAL_5_WALKS_OFF_CYCLES]);
    return GMINE_OK;
}

/* Leaves the graph's terms in the first row. */
static gmine_status sum_graph_terms(term_run *run, const backend *operators, count_total *terms)
{
    const term_plan *plan = run->plan;
    row_batch *rows = &run->work.rows;
    bool wanted[TOTAL_COUNT + 1] = {0};
    for (unsigned i = 0; i < plan->term_count; i++) {
        wanted[plan->terms[i].total] = true;
    }
    if (wanted[NO_TOTAL]) {
        RETURN_IF_FAILED(allocate_parts(run, &PART(rows->terms, rows->count * plan->term_count), 1));
        RETURN_IF_FAILED(sum_over_arcs(run, STEP_GRAPH_TERMS, 0, arc_count(run)));
        RETURN_IF_FAILED(to_host(run, terms, rows->terms, rows->count * plan->term_count * sizeof *terms));
    }
    count128 totals[TOTAL_COUNT] = {0};
    RETURN_IF_FAILED(find_totals(run, operators, wanted, totals));
    for (unsigned i = 0; i < plan->term_count; i++) {
        count128 sum = 0;
        for (uint64_t row = 0; row < rows->count; row++) {
            sum = count_add(sum, count_total_value(&terms[row * plan->term_count + i]));
        }
        terms[i] = total_of(plan->terms[i].total == NO_TOTAL ? sum : totals[plan->terms[i].total]);
    }
    return GMINE_OK;
}

gmine_status terms_count_graph(const running_job *job, const term_plan *plan, count128 *counts)
{
    term_run run = {.graph = job->graph, .operators = job->operators->graphlets, .plan = plan};
    run.work.rows.count = min_u64(GRAPH_TERM_ROWS, 1 + arc_count(&run) / GRAPH_TERM_ROWS);
    count_total *terms = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->graph->context, terms, run.work.rows.count * plan->term_count));
    TRY(fill_columns(job, &run));
    TRY(sum_graph_terms(&run, job->operators, terms));
    for (unsigned i = 0; i < plan->equation_count; i++) {
        counts[i] = solve_equation(plan->equations[i], plan->weighted_terms, terms);
    }
done:
    host_free(terms);
    release_blocks(&run);
    return status;
}

/* Vertices and edges */

static gmine_status allocate_batch(term_run *run, uint64_t capacity)
{
    const term_plan *plan = run->plan;
    row_batch *rows = &run->work.rows;
    uint32_t weighted_count = plan->equations[plan->equation_count - 1].end;
    rows->equation_count = plan->equation_count;
    const block_part parts[] = {
        PART(rows->equations, plan->equation_count),
        PART(rows->weighted_terms, weighted_count),
        PART(rows->has_wide_count, 1),
        PART(rows->low_words, capacity * plan->equation_count),
        PART(rows->high_words, capacity * plan->equation_count),
        PART(rows->terms, capacity * plan->term_count),
    };
    RETURN_IF_FAILED(allocate_parts(run, parts, ARRAY_LENGTH(parts)));
    RETURN_IF_FAILED(run->operators->from_host(run->graph, rows->equations, plan->equations, parts[0].bytes));
    return run->operators->from_host(run->graph, rows->weighted_terms, plan->weighted_terms, parts[1].bytes);
}

static gmine_status solve_batch(term_run *run)
{
    row_batch *rows = &run->work.rows;
    if (run->plan->list.root == ROOT_EDGE) {
        RETURN_IF_FAILED(run_step(run, STEP_EDGE_TERMS, rows->count));
    } else {
        uint64_t first_arc = 0;
        uint64_t end_arc = 0;
        RETURN_IF_FAILED(to_host(run, &first_arc, run->work.graph.offsets + rows->first, sizeof first_arc));
        RETURN_IF_FAILED(
            to_host(run, &end_arc, run->work.graph.offsets + rows->first + rows->count, sizeof end_arc));
        RETURN_IF_FAILED(run->operators->clear(run->graph, rows->terms,
                                               rows->count * run->plan->term_count * sizeof *rows->terms));
        RETURN_IF_FAILED(sum_over_arcs(run, STEP_VERTEX_TERMS, first_arc, end_arc));
    }
    return run_step(run, STEP_SOLVE, rows->count * rows->equation_count);
}

/* `words` has room for the low words and then the high ones. */
static gmine_status deliver_batch(const term_run *run, uint64_t *words, row_sink sink, void *user)
{
    const row_batch *rows = &run->work.rows;
    uint64_t count = rows->count * rows->equation_count;
    uint32_t wide = 0;
    RETURN_IF_FAILED(to_host(run, &wide, rows->has_wide_count, sizeof wide));
    RETURN_IF_FAILED(to_host(run, words, rows->low_words, count * sizeof *words));
    RETURN_IF_FAILED(wide ? to_host(run, words + count, rows->high_words, count * sizeof *words) : GMINE_OK);
    return sink(user, &(counted_rows){rows->first, rows->count, words, wide ? words + count : NULL});
}

gmine_status terms_count_rows(const running_job *job, const term_plan *plan, row_sink sink, void *user)
{
    gmine_graph *graph = job->graph;
    term_run run = {.graph = graph, .operators = job->operators->graphlets, .plan = plan};
    uint64_t row_count = plan->list.root == ROOT_EDGE ? graph->facts.edge_count : graph->facts.vertex_count;
    uint64_t *words = NULL;
    gmine_status status = GMINE_OK;
    TRY(fill_columns(job, &run));
    uint64_t row_bytes = plan->term_count * (sizeof(count_total) + sizeof(count128));
    uint64_t capacity =
        min_u64(MOST_BATCH_COUNTS / plan->term_count, run.operators->bytes_left(graph) / 8 / row_bytes);
    capacity = min_u64(max_u64(capacity, 16), row_count);
    TRY(allocate_batch(&run, capacity));
    TRY(HOST_ALLOCATE(graph->context, words, 2 * capacity * plan->equation_count));
    for (row_batch *rows = &run.work.rows; rows->first < row_count; rows->first += capacity) {
        rows->count = min_u64(capacity, row_count - rows->first);
        context_narrow_progress(graph->context, (double)rows->first / (double)row_count,
                                (double)(rows->first + rows->count) / (double)row_count);
        TRY(solve_batch(&run));
        TRY(deliver_batch(&run, words, sink, user));
    }
done:
    context_narrow_progress(graph->context, 0, 1);
    host_free(words);
    release_blocks(&run);
    return status;
}
