#include "formulas.h"

#include "cycle_operators.h"
#include "triangle_operators.h"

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
    double probes = (double)facts->edge_count * facts->max_upper_degree / 4;
    return max_size < 3 ? 0 : probes * (max_size == 3 ? 1e-9 : 5e-9);
}

gmine_status formula_census(const running_job *job, unsigned min_size, unsigned max_size,
                            pattern_tally *counts)
{
    gmine_graph *graph = job->graph;
    edge_terms terms = {0};
    count128 triangles = 0;
    count128 cycles = 0;
    count128 cliques = 0;
    if (max_size == 3) {
        RETURN_IF_FAILED(job->operators->triangles->count(graph, &triangles));
    } else if (max_size == 4) {
        RETURN_IF_FAILED(job->operators->triangles->sum_edge_terms(graph, &terms, &cliques));
        RETURN_IF_FAILED(job->operators->cycles->count_four_cycles(graph, &cycles));
        triangles = count_divide(terms.sums[TERM_TRIANGLE_SIDES], 3);
    }
    const struct {
        const char *name;
        count128 count;
    } formulas[] = {
        {"edge", graph->facts.edge_count},
        {"wedge", stars(&graph->facts, 2)},
        {"triangle", triangles},
        {"4-star", stars(&graph->facts, 3)},
        {"4-path", count_subtract(terms.sums[TERM_MIDDLE_EDGES], terms.sums[TERM_TRIANGLE_SIDES])},
        {"tailed-triangle", count_divide(terms.sums[TERM_TAILS], 2)},
        {"4-cycle", cycles},
        {"diamond", terms.sums[TERM_DIAMONDS]},
        {"4-clique", cliques},
    };
    for (size_t i = 0; i < ARRAY_LENGTH(formulas); i++) {
        pattern_id pattern = pattern_named(formulas[i].name);
        if (pattern.size >= min_size && pattern.size <= max_size) {
            RETURN_IF_FAILED(tally_add(graph->context, counts, &pattern, formulas[i].count));
        }
    }
    return GMINE_OK;
}
