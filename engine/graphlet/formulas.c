#include "engine/graphlet/formulas.h"

#include "engine/backend/triangle_operators.h"
#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/formula_run.h"
#include "engine/jobs/same_graph.h"
#include "engine/pattern/catalogue.h"
#include "engine/runtime/host_memory.h"

/* The number of stars with this many leaves. */
static count128 stars(const graph_facts *facts, unsigned leaves)
{
    count128 sum = 0;
    for (const degree_run *run = facts->degree_runs; run < facts->degree_runs + facts->degree_run_count;
         run++) {
        sum = count_add(sum, count_multiply(run[1].first - run->first, count_choose(run->degree, leaves)));
    }
    return sum;
}

double formula_core_seconds(const graph_facts *facts, unsigned max_size)
{
    double probes = (double)facts->edge_count * facts->max_out_degree / 4;
    if (max_size == MAX_FORMULA_SIZE) {
        return (probes + (double)stars(facts, 2)) * 5e-8;
    }
    return max_size < 3 ? 0 : probes * (max_size == 3 ? 1e-9 : 5e-9);
}

static bool has_row(const pattern_tally *tally, const char *name)
{
    pattern_id pattern = pattern_named(name);
    return tally_find(tally, &pattern) != NULL;
}

static gmine_status sum_edge_terms(const running_job *job, edge_sums *terms, count128 *cliques)
{
    gmine_context *context = job->graph->context;
    bool shares = false;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(job_shares_triangles(job, &shares));
    partition share = shares ? context->share : team_work_alone(context);
    TRY(job->operators->triangles->sum_edge_terms(job->graph, terms, cliques));
    TRY(allreduce_counts(context, terms->sums, EDGE_SUM_COUNT));
    TRY(allreduce_counts(context, cliques, 1));
done:
    context->share = share;
    return status;
}

/* Up to 4 vertices the terms are summed as they are found, with no columns: that is faster, and needs so
 * little memory that it suits any graph that can be loaded. */
static gmine_status count_by_edge_sums(const running_job *job, pattern_tally *wanted)
{
    gmine_graph *graph = job->graph;
    edge_sums terms = {0};
    count128 triangles = 0;
    count128 cycles = 0;
    count128 cliques = 0;
    if (has_row(wanted, "4-path") || has_row(wanted, "tailed-triangle") || has_row(wanted, "diamond") ||
        has_row(wanted, "4-clique")) {
        RETURN_IF_FAILED(sum_edge_terms(job, &terms, &cliques));
        triangles = count_divide(terms.sums[SUM_TRIANGLES], 3);
    } else if (has_row(wanted, "triangle")) {
        RETURN_IF_FAILED(job->operators->triangles->count(graph, &triangles));
        RETURN_IF_FAILED(allreduce_counts(graph->context, &triangles, 1));
    }
    if (has_row(wanted, "4-cycle")) {
        RETURN_IF_FAILED(job->operators->wedges->count_four_cycles(graph, &cycles));
        RETURN_IF_FAILED(allreduce_counts(graph->context, &cycles, 1));
    }
    const struct {
        const char *name;
        count128 count;
    } formulas[] = {
        {"edge", graph->facts.edge_count},
        {"wedge", stars(&graph->facts, 2)},
        {"triangle", triangles},
        {"4-star", stars(&graph->facts, 3)},
        {"4-path", count_subtract(terms.sums[SUM_MIDDLE_EDGES], terms.sums[SUM_TRIANGLES])},
        {"tailed-triangle", count_divide(terms.sums[SUM_TAILS], 2)},
        {"4-cycle", cycles},
        {"diamond", terms.sums[SUM_DIAMONDS]},
        {"4-clique", cliques},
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

static gmine_status count_by_homomorphisms(const running_job *job, pattern_tally *wanted)
{
    formula_plan *plan = NULL;
    RETURN_IF_FAILED(formula_plan_create(job->graph->context, ROOT_NONE, MAX_GRAPHLET_SIZE, false, &plan));
    for (size_t i = 0; i < wanted->row_count; i++) {
        formula_plan_add(plan, plan->list.numbers[pair_set(wanted->rows[i].pattern.arcs)]);
    }
    count128 counts[MAX_ORBITS] = {0};
    gmine_status status = terms_count_graph(job, plan, counts);
    for (size_t i = 0; i < wanted->row_count; i++) {
        wanted->rows[i].count = counts[i];
    }
    host_free(plan);
    return status;
}

/* Gives each row its non-induced count. */
static gmine_status count_rows(const running_job *job, unsigned max_size, pattern_tally *wanted)
{
    /* Alone, this one needs no columns either. */
    if (wanted->row_count == 1 && has_row(wanted, "k23")) {
        RETURN_IF_FAILED(job->operators->wedges->count_k23(job->graph, &wanted->rows->count));
        return allreduce_counts(job->graph->context, &wanted->rows->count, 1);
    }
    return max_size == MAX_FORMULA_SIZE ? count_by_homomorphisms(job, wanted)
                                        : count_by_edge_sums(job, wanted);
}

gmine_status formula_census(const running_job *job, unsigned min_size, unsigned max_size,
                            pattern_tally *counts)
{
    gmine_context *context = job->graph->context;
    pattern_tally wanted = {0};
    gmine_status status = GMINE_OK;
    for (unsigned size = min_size; size <= max_size; size++) {
        TRY(catalogue_add(context, size, false, &wanted));
    }
    TRY(count_rows(job, max_size, &wanted));
    TRY(tally_add_all(context, counts, &wanted));
done:
    tally_free(&wanted);
    return status;
}

bool formula_applies(const pattern_id *pattern)
{
    pattern_id plain = {.arcs = arcs_undirected(pattern->arcs), .size = pattern->size};
    return pattern->size >= 2 && pattern->size <= MAX_FORMULA_SIZE && pattern_equal(pattern, &plain) &&
           pattern_is_connected(pattern->arcs, all_vertices(pattern));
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

gmine_status formula_count(const running_job *job, const pattern_id *canonical, bool induced, count128 *count)
{
    gmine_context *context = job->graph->context;
    pattern_tally wanted = {0};
    gmine_status status = GMINE_OK;
    TRY(tally_add(context, &wanted, canonical, 0));
    TRY(induced ? add_denser_patterns(context, &wanted) : GMINE_OK);
    TRY(count_rows(job, canonical->size, &wanted));
    /* This spoils the sparser patterns, which were not counted, but no denser one depends on them. */
    TRY(induced ? census_to_induced(context, false, &wanted) : GMINE_OK);
    *count = tally_find(&wanted, canonical)->count;
    if (count_overflowed(*count)) {
        status = SET_ERROR(context, GMINE_ERROR_OVERFLOW, "the count of this pattern passes 128 bits");
    }
done:
    tally_free(&wanted);
    return status;
}
