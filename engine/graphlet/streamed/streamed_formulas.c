#include "engine/graphlet/streamed/streamed_formulas.h"

#include <string.h>

#include "engine/graphlet/formula_rows.h"
#include "engine/graphlet/streamed/streamed_shapes.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    host_columns host;
    const formula_plan *plan;
    graphlet_columns solved; /* Only its rows. */
    row_solver solver;
    result_sink sink;
    count128 totals[TOTAL_COUNT];
} streamed_run;

/* A sum over a vertex's arcs has up to four further vertices, one more than any column. */
static bool arc_sums_fit(const graph_facts *facts, const formula_plan *plan)
{
    count128 degree = facts->max_degree;
    return plan->list.root != ROOT_VERTEX ||
           plan->list.orbits[plan->list.count - 1].size < MAX_GRAPHLET_SIZE ||
           !(degree * degree * facts->edge_count >> 63);
}

bool formulas_can_stream(const graph_facts *facts, const formula_plan *plan)
{
    return formula_column_count(plan, 1) <= MOST_VERTEX_COLUMNS &&
           formula_column_count(plan, 2) <= MOST_EDGE_COLUMNS && arc_sums_fit(facts, plan);
}

/* Sums */

static void add_sum(host_columns *host, unsigned place, column_sum sum)
{
    sum.column = (uint8_t)place;
    host->step.sums[host->step.sum_count++] = sum;
}

static gmine_status fill_some_sums(host_columns *host, unsigned further_vertices, work_unit work)
{
    const column_step_plan *step = &host->step;
    bool at_ends = step->step == SUM_AT_ENDS;
    bool has_two_ways = step->step == SUM_OVER_TRIANGLES;
    for (const column_sum *sum = step->sums; sum < step->sums + step->sum_count; sum++) {
        RETURN_IF_FAILED(add_host_column(host, sum->column, at_ends ? BY_VERTEX : BY_EDGE, 1U + has_two_ways,
                                         cells_are_narrow(&host->graph->facts, further_vertices), work));
        use_column(host, &host->lower, sum->column, COLUMN_ADDED);
        read_on_edges(host, &host->lower, &sum->first, has_two_ways);
        read_on_edges(host, &host->lower, &sum->second, has_two_ways);
        read_at_vertices(host, &host->higher, &sum->first);
        if (at_ends) {
            use_column(host, &host->higher, sum->column, COLUMN_ADDED);
        }
    }
    host->higher = has_two_ways ? host->lower : host->higher;
    RETURN_IF_FAILED(sweep_edges(host, work));
    for (const column_sum *sum = step->sums; sum < step->sums + step->sum_count; sum++) {
        RETURN_IF_FAILED(allreduce_host_column(host, sum->column, work));
    }
    return GMINE_OK;
}

/* Makes the columns of the sweep's sums, which have at most so many further vertices, and fills them. The
 * bytes that are copied grow with the square of those in a range, so sums take turns: few at a time, and
 * singly where both ranges have edges. */
static gmine_status fill_sums(host_columns *host, unsigned further_vertices, work_unit work)
{
    enum { SUMS_AT_ONCE = 12 };
    column_step_plan all = host->step;
    unsigned at_once = all.step == SUM_OVER_TRIANGLES ? 1 : SUMS_AT_ONCE;
    for (unsigned first = 0; first < all.sum_count; first += at_once) {
        unsigned end = min_u32(all.sum_count, first + at_once);
        begin_sweep(host, all.step);
        for (unsigned i = first; i < end; i++) {
            add_sum(host, all.sums[i].column, all.sums[i]);
        }
        RETURN_IF_FAILED(fill_some_sums(host, further_vertices, work_step(work, first, end, all.sum_count)));
    }
    return GMINE_OK;
}

/* Adds the copies that a product lacks to a sweep that makes them. */
static void want_higher_ends(host_columns *host, const column_product *hom)
{
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        unsigned place = HIGHER_END_COLUMNS + part->column;
        bool is_known = part->place > AT_HEAD || host->columns[place].host;
        for (unsigned i = 0; i < host->step.sum_count; i++) {
            is_known |= host->step.sums[i].column == place;
        }
        if (!is_known) {
            add_sum(host, place, (column_sum){.first = {1, {{part->column, AT_HEAD}}}});
        }
    }
}

/* A sum reads only columns with fewer further vertices than its own. */
static gmine_status fill_sums_of_size(streamed_run *run, unsigned further_vertices, work_unit work)
{
    host_columns *host = &run->host;
    const planned_column *end = run->plan->columns + run->plan->column_count;
    const column_step steps[] = {SUM_AT_ENDS, COPY_HIGHER_ENDS, SUM_OVER_TRIANGLES};
    for (unsigned i = 0; i < ARRAY_LENGTH(steps); i++) {
        begin_sweep(host, steps[i]);
        for (const planned_column *column = run->plan->columns; column < end; column++) {
            if (!column_is_sum(column, steps[i] == SUM_AT_ENDS ? 1 : 2, further_vertices)) {
                continue;
            }
            if (steps[i] == COPY_HIGHER_ENDS) {
                want_higher_ends(host, &column->sum.first);
                want_higher_ends(host, &column->sum.second);
            } else {
                add_sum(host,
                        (unsigned)(column->roots == 1 ? VERTEX_COLUMNS : EDGE_COLUMNS) + column->sum.column,
                        column->sum);
            }
        }
        RETURN_IF_FAILED(
            fill_sums(host, further_vertices - (steps[i] == COPY_HIGHER_ENDS), work_step(work, i, i + 1, 3)));
    }
    return GMINE_OK;
}

static gmine_status fill_columns(streamed_run *run, work_unit work)
{
    RETURN_IF_FAILED(stream_shapes(&run->host, run->plan, work_step(work, 0, 1, 2), run->totals));
    for (unsigned further = 1; further <= MAX_FACTORS; further++) {
        RETURN_IF_FAILED(fill_sums_of_size(
            run, further,
            work_step(work, MAX_FACTORS + further - 1, MAX_FACTORS + further, 2 * MAX_FACTORS)));
    }
    return GMINE_OK;
}

/* The whole graph */

static gmine_status count_in_graph(streamed_run *run, work_unit work)
{
    host_columns *host = &run->host;
    const formula_plan *plan = run->plan;
    begin_sweep(host, SUM_IN_GRAPH);
    for (const planned_hom *hom = plan->homs; hom < plan->homs + plan->homs_used; hom++) {
        if (hom->total == NO_TOTAL) {
            add_sum(host, 0, (column_sum){.first = hom->factors});
            read_on_edges(host, &host->lower, &hom->factors, false);
            read_at_vertices(host, &host->higher, &hom->factors);
        }
    }
    RETURN_IF_FAILED(host->step.sum_count ? sweep_edges(host, work) : GMINE_OK);
    RETURN_IF_FAILED(allreduce_counts(work, host->totals, host->step.sum_count));
    count128 homs[MAX_SUMS] = {0};
    for (unsigned i = 0, sum = 0; i < plan->homs_used; i++) {
        homs[i] = plan->homs[i].total == NO_TOTAL ? host->totals[sum++] : run->totals[plan->homs[i].total];
    }
    solve_totals(plan, homs, run->sink);
    return GMINE_OK;
}

/* Vertices and edges */

/* The place of the sum of this product over each vertex's arcs. It joins the sweep unless it is known. */
static unsigned place_of_arc_sum(streamed_run *run, column_product summed)
{
    const formula_plan *plan = run->plan;
    column_step_plan *step = &run->host.step;
    for (const planned_column *column = plan->columns; column < plan->columns + plan->column_count;
         column++) {
        if (column->roots == 1 && !memcmp(&column->sum.first, &summed, sizeof summed)) {
            return VERTEX_COLUMNS + column->sum.column;
        }
    }
    for (unsigned i = 0; i < step->sum_count; i++) {
        if (!memcmp(&step->sums[i].first, &summed, sizeof summed)) {
            return step->sums[i].column;
        }
    }
    add_sum(&run->host, ARC_SUM_COLUMNS + step->sum_count, (column_sum){.first = summed});
    return step->sums[step->sum_count - 1].column;
}

/* Factors at the vertex itself need no sum. */
static column_sum split_vertex_hom(streamed_run *run, const column_product *hom)
{
    column_sum split = {0};
    column_product summed = {0};
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        column_product *side = part->place == AT_TAIL ? &split.first : &summed;
        side->factors[side->count++] = *part;
    }
    split.column = (uint8_t)place_of_arc_sum(run, summed);
    return split;
}

static gmine_status find_homs(void *state, work_unit work)
{
    streamed_run *run = state;
    column_step_plan *step = &run->host.step;
    count128 unused = 0;
    step->lower = *work.range;
    step->first_item = run->solved.rows.first;
    step->item_count = run->solved.rows.count;
    step->homs = run->solved.rows.homs;
    return run_column_step(run->host.graph, step, work, count_sink(&unused));
}

static gmine_status solve_range(void *state, work_unit work)
{
    streamed_run *run = state;
    item_kind kind = run->plan->list.root == ROOT_EDGE ? BY_EDGE : BY_VERTEX;
    return solve_rows(&run->solver, work.range->first[kind], work.range->end[kind], find_homs, run, work,
                      run->sink);
}

static gmine_status count_by_row(streamed_run *run, work_unit work)
{
    host_columns *host = &run->host;
    const formula_plan *plan = run->plan;
    bool by_edge = plan->list.root == ROOT_EDGE;
    column_sum homs[MAX_SUMS];
    begin_sweep(host, by_edge ? COPY_HIGHER_ENDS : SUM_AT_ENDS);
    for (unsigned i = 0; i < plan->homs_used; i++) {
        const column_product *hom = &plan->homs[i].factors;
        homs[i] = by_edge ? (column_sum){.first = *hom} : split_vertex_hom(run, hom);
        if (by_edge) {
            want_higher_ends(host, hom);
        }
    }
    unsigned largest = plan->list.orbits[plan->list.count - 1].size;
    RETURN_IF_FAILED(fill_sums(host, largest - 1 - by_edge, work_step(work, 0, 1, 2)));

    begin_sweep(host, by_edge ? FIND_EDGE_HOMS : FIND_VERTEX_HOMS);
    host->lower.lists = by_edge ? WITH_OUT_OFFSETS : 0;
    for (unsigned i = 0; i < plan->homs_used; i++) {
        add_sum(host, homs[i].column, homs[i]);
        read_on_edges(host, &host->lower, &homs[i].first, by_edge);
        if (!by_edge) {
            use_column(host, &host->lower, homs[i].column, COLUMN_READ);
        }
    }
    work = work_undivided(work_step(work, 1, 2, 2));
    /* A much larger part of the budget would be placed on the host. */
    RETURN_IF_FAILED(row_solver_start(&run->solver, work, work.room / 8));
    return for_each_resident_range(host->graph, with_part_of_room(work, 0.5), &host->lower, MEETS_HIGHER,
                                   solve_range, run);
}

gmine_status stream_formulas(const gmine_graph *graph, const formula_plan *plan, work_unit work,
                             result_sink sink)
{
    streamed_run *run = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, run, 1));
    run->host.graph = graph;
    run->plan = plan;
    run->sink = sink;
    run->solver = (row_solver){.memory.graph = graph, .plan = plan, .columns = &run->solved};
    TRY(fill_columns(run, work_step(work, 0, 3, 4)));
    TRY((plan->list.root == ROOT_NONE ? count_in_graph : count_by_row)(run, work_step(work, 3, 4, 4)));
done:
    row_solver_free(&run->solver);
    host_columns_free(&run->host);
    host_free(run);
    return status;
}
