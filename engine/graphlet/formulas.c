#include "engine/graphlet/formulas.h"

#include "engine/clique/cliques.h"
#include "engine/clique/streamed/streamed_cliques.h"
#include "engine/graph/announcing.h"
#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/streamed/wedges/streamed_wedges.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

/* The number of stars with this many leaves, and a centre below `end`. */
static count128 stars(const graph_facts *facts, unsigned leaves, uint32_t end)
{
    count128 sum = 0;
    for (const degree_run *run = facts->degree_runs;
         run < facts->degree_runs + facts->degree_run_count && run->first < end; run++) {
        sum = count_add(
            sum, count_multiply(min_u32(run[1].first, end) - run->first, count_choose(run->degree, leaves)));
    }
    return sum;
}

time_estimate rough_formula_time(const graph_facts *facts, unsigned max_size, bool by_row, uint32_t first_hub)
{
    /* An edge probes about a quarter of the longest list of out-neighbours. */
    double probes = (double)facts->edge_count * facts->max_out_degree / 4;
    double wedges = max_size < MAX_FORMULA_SIZE ? 0 : (double)stars(facts, 2, first_hub);
    return time_for((probes + wedges) * (by_row ? orbits_over_census[max_u32(max_size, 4)] : 1),
                    time_per_formula_probe[min_u32(max_size, MAX_FORMULA_SIZE)]);
}

time_estimate formula_time(const graph_facts *facts, unsigned max_size)
{
    return rough_formula_time(facts, max_size, false, facts->vertex_count);
}

time_estimate formula_time_by_row(const graph_facts *facts, unsigned max_size)
{
    return rough_formula_time(facts, max_size, true, facts->vertex_count);
}

unsigned biclique_centres(const pattern_id *pattern)
{
    unsigned centres = pattern->size - 2;
    for (unsigned v = 0; v < pattern->size && pattern->size >= 4; v++) {
        unsigned around = arcs_from(pattern->arcs, v);
        unsigned apart = all_vertices(pattern) & ~around & ~(1U << v);
        if (count_ones(apart) == 1 && arcs_from(pattern->arcs, lowest_one(apart)) == around) {
            return count_ones(pattern->arcs) == 4 * centres ? centres : 0;
        }
    }
    return 0;
}

static gmine_status sum_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count)
{
    /* Each thread counts in an array by vertex. */
    uint64_t counter_bytes = sizeof(uint32_t) * graph->facts.vertex_count * context_threads(graph->context);
    RETURN_IF_FAILED(choose_streaming(graph, (needs_in_place){.host_bytes = counter_bytes}, &work));
    RETURN_IF_FAILED(
        work.room ? stream_bicliques(graph, centres, work, count)
                  : count_bicliques(graph, &(biclique_plan){.centres = centres}, work, count_sink(count)));
    return allreduce_counts(work, count, 1);
}

static bool has_row(const pattern_tally *tally, const char *name)
{
    pattern_id pattern = pattern_named(name);
    return tally_find(tally, &pattern) != NULL;
}

static gmine_status sum_small_cliques(const gmine_graph *graph, bool sums_edges, work_unit work,
                                      count128 *found)
{
    needs_in_place needs = {.host_bytes = sums_edges * sizeof(uint32_t) * graph->facts.edge_count};
    RETURN_IF_FAILED(choose_streaming(graph, needs, &work));
    if (work.room) {
        RETURN_IF_FAILED(sums_edges ? stream_edge_sums(graph, work, NULL, found)
                                    : stream_triangles(graph, work, found));
    } else {
        /* A GPU that holds the graph repeats this pass in less time than it would take to divide it. */
        uint64_t is_divided = !sums_edges || !ON_GPU(graph);
        RETURN_IF_FAILED(allreduce_min(work, &is_divided));
        work = is_divided ? work : work_undivided(work);
        RETURN_IF_FAILED(
            count_small_cliques(graph, &(clique_plan){.size = sums_edges ? 4 : 3, .sums_edges = sums_edges},
                                work, count_sink(found)));
    }
    return allreduce_counts(work, found, SMALL_CLIQUE_COUNTS);
}

/* Up to 4 vertices everything is summed as it is found, with no columns: that is faster, and needs so little
 * memory that it suits any graph that can be loaded. edge_sums.h says what each sum counts. */
static gmine_status count_by_edge_sums(const gmine_graph *graph, work_unit work, pattern_tally *wanted)
{
    count128 found[SMALL_CLIQUE_COUNTS] = {0};
    count128 cycles = 0;
    announce_seconds(
        graph, work,
        graph_seconds(graph, formula_time(&graph->facts, wanted->rows[wanted->row_count - 1].pattern.size)));
    bool sums_edges = has_row(wanted, "4-path") || has_row(wanted, "tailed-triangle") ||
                      has_row(wanted, "diamond") || has_row(wanted, "4-clique");
    RETURN_IF_FAILED(sums_edges || has_row(wanted, "triangle")
                         ? sum_small_cliques(graph, sums_edges, work, found)
                         : GMINE_OK);
    RETURN_IF_FAILED(has_row(wanted, "4-cycle") ? sum_bicliques(graph, 2, work, &cycles) : GMINE_OK);
    const struct {
        const char *name;
        count128 count;
    } formulas[] = {
        {"edge", graph->facts.edge_count},
        {"wedge", stars(&graph->facts, 2, NO_VERTEX)},
        {"triangle", found[FOUND_TRIANGLES]},
        {"4-star", stars(&graph->facts, 3, NO_VERTEX)},
        {"4-path", count_subtract(found[SUM_MIDDLE_EDGES], found[SUM_TRIANGLES])},
        {"tailed-triangle", count_divide(found[SUM_TAILS], 2)},
        {"4-cycle", cycles},
        {"diamond", found[SUM_DIAMONDS]},
        {"4-clique", found[FOUND_4_CLIQUES]},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(formulas); i++) {
        pattern_id pattern = pattern_named(formulas[i].name);
        pattern_count *row = tally_find(wanted, &pattern);
        if (row) {
            row->count = formulas[i].count;
        }
    }
    return GMINE_OK;
}

static gmine_status count_by_homomorphisms(const gmine_graph *graph, work_unit work, pattern_tally *wanted)
{
    formula_plan *plan = NULL;
    RETURN_IF_FAILED(formula_plan_create(graph->context, ROOT_NONE, MAX_GRAPHLET_SIZE, false, &plan));
    for (size_t i = 0; i < wanted->row_count; i++) {
        formula_plan_add(plan, plan->list.numbers[pair_set(wanted->rows[i].pattern.arcs)]);
    }
    count128 counts[MAX_ORBITS] = {0};
    gmine_status status = evaluate_formulas(graph, plan, work, count_sink(counts));
    for (size_t i = 0; i < wanted->row_count; i++) {
        wanted->rows[i].count = counts[i];
    }
    host_free(plan);
    return status;
}

/* Gives each row its non-induced count. */
static gmine_status count_rows(const gmine_graph *graph, unsigned max_size, work_unit work,
                               pattern_tally *wanted)
{
    return (max_size == MAX_FORMULA_SIZE ? count_by_homomorphisms : count_by_edge_sums)(graph, work, wanted);
}

gmine_status formula_census(const gmine_graph *graph, unsigned min_size, unsigned max_size, work_unit work,
                            pattern_tally *counts)
{
    gmine_context *context = graph->context;
    pattern_tally wanted = {0};
    gmine_status status = GMINE_OK;
    for (unsigned size = min_size; size <= max_size; size++) {
        TRY(catalogue_add(context, size, false, &wanted));
    }
    TRY(count_rows(graph, max_size, work, &wanted));
    TRY(tally_add_all(context, counts, &wanted));
done:
    tally_free(&wanted);
    return status;
}

bool formula_applies(const pattern_id *pattern, bool induced)
{
    pattern_id plain = {.arcs = arcs_undirected(pattern->arcs), .size = pattern->size};
    return pattern->size >= 2 &&
           (pattern->size <= MAX_FORMULA_SIZE || (!induced && biclique_centres(pattern))) &&
           pattern_equal(pattern, &plain) && pattern_is_connected(pattern->arcs, all_vertices(pattern));
}

/* An induced count follows from the non-induced ones of the pattern and of those with further edges. */
static gmine_status add_denser_patterns(gmine_context *context, pattern_tally *wanted)
{
    for (size_t i = 0; i < wanted->row_count; i++) {
        for (unsigned v = 1; v < wanted->rows[i].pattern.size; v++) {
            for (unsigned u = 0; u < v; u++) {
                pattern_id denser = wanted->rows[i].pattern;
                denser.arcs |= edge_bits(u, v);
                denser = pattern_canonical(&denser);
                RETURN_IF_FAILED(tally_add(context, wanted, &denser, 0));
            }
        }
    }
    return GMINE_OK;
}

gmine_status formula_count(const gmine_graph *graph, const pattern_id *canonical, bool induced,
                           work_unit work, count128 *count)
{
    if (!induced && biclique_centres(canonical)) {
        return sum_bicliques(graph, biclique_centres(canonical), work, count);
    }
    gmine_context *context = graph->context;
    pattern_tally wanted = {0};
    gmine_status status = GMINE_OK;
    TRY(tally_add(context, &wanted, canonical, 0));
    TRY(induced ? add_denser_patterns(context, &wanted) : GMINE_OK);
    TRY(count_rows(graph, canonical->size, work, &wanted));
    /* This spoils the sparser patterns, which were not counted, but no denser one depends on them. */
    TRY(induced ? census_to_induced(context, false, &wanted) : GMINE_OK);
    *count = tally_find(&wanted, canonical)->count;
done:
    tally_free(&wanted);
    return status;
}
