#include "engine/jobs/collection/census_by_graph.h"

#include <stdlib.h>

#include "engine/graphlet/formula_run.h"
#include "engine/graphlet/formulas.h"
#include "engine/jobs/collection/graph_by_graph.h"
#include "engine/jobs/collection/graph_sums.h"
#include "engine/pattern/catalogue.h"
#include "engine/pattern/symmetry.h"
#include "engine/runtime/host_memory.h"
#include "engine/typed/equations.h"
#include "engine/typed/typed_census.h"

typedef struct {
    running_job job;
    const census_request *request;
    graph_censuses *result;
} collection_census;

gmine_status graph_censuses_add(gmine_context *context, graph_censuses *all, uint32_t graph,
                                const pattern_id *pattern, count128 count)
{
    if (count_overflowed(count)) {
        return SET_ERROR(context, GMINE_ERROR_OVERFLOW, "a count of %u-vertex patterns passes 128 bits",
                         pattern->size);
    }
    if (count) {
        RETURN_IF_FAILED(tally_add(context, &all->patterns, pattern, count));
        RETURN_IF_FAILED(HOST_GROW(context, all->counts, all->capacity, all->count + 1));
        all->counts[all->count++] =
            (graph_count){count, graph, (uint32_t)(tally_find(&all->patterns, pattern) - all->patterns.rows)};
    }
    return GMINE_OK;
}

void graph_censuses_free(graph_censuses *all)
{
    tally_free(&all->patterns);
    host_free(all->counts);
    *all = (graph_censuses){0};
}

/* Plain closed forms */

/* A graphlet is counted at each vertex of one of its orbits. Its canonical form starts with a vertex of the
 * highest degree, whose count is the simplest. */
static gmine_status count_by_orbits(collection_census *c, unsigned max_size)
{
    const gmine_graph *graph = c->job.graph;
    gmine_context *context = graph->context;
    pattern_tally graphlets = {0};
    formula_plan *plan = NULL;
    graph_sums sums = {0};
    gmine_status status = GMINE_OK;
    TRY(job_reconsider(&c->job, formula_time_by_row(&graph->facts, max_size)));
    TRY(formula_plan_create(context, ROOT_VERTEX, max_size, !c->request->non_induced, &plan));
    for (unsigned size = c->request->min_size; size <= max_size; size++) {
        TRY(catalogue_add(context, size, false, &graphlets));
    }
    for (size_t i = 0; i < graphlets.row_count; i++) {
        formula_plan_add(plan, plan->list.numbers[pair_set(graphlets.rows[i].pattern.arcs)]);
    }
    TRY(graph_sums_create(graph, plan->equation_count, &sums));
    TRY(evaluate_formulas(graph, plan, work_with_advice(c->job.work, ""), graph_sums_sink(&sums)));
    for (unsigned column = 0; column < graphlets.row_count; column++) {
        const pattern_id *graphlet = &graphlets.rows[column].pattern;
        unsigned alike =
            automorphism_count(graphlet) / plan->list.orbits[plan->equation_orbits[column]].symmetries;
        for (uint32_t g = 0; g < graph->collection.count; g++) {
            TRY(graph_censuses_add(context, c->result, g, graphlet,
                                   count_divide(sums.sums[(uint64_t)g * sums.columns + column], alike)));
        }
    }
done:
    tally_free(&graphlets);
    host_free(plan);
    graph_sums_free(&sums);
    return status;
}

/* Closed forms by type */

static pattern_packing packing_by_graph(const gmine_graph *graph, const census_request *request,
                                        unsigned size, uint32_t graphs)
{
    pattern_packing packing =
        packing_for(size, request->directed, request->labelled ? graph->facts.label_count : 0);
    packing.graph_bits = bit_width(max_u32(graphs, 1) - 1);
    return packing;
}

static gmine_status count_by_types(collection_census *c, pattern_packing packing)
{
    const gmine_graph *graph = c->job.graph;
    packed_list census = {.packing = packing};
    uint32_t *graphs = NULL;
    gmine_status status = GMINE_OK;
    TRY(job_reconsider(&c->job, typed_census_time(&graph->facts, packing)));
    TRY(graphs_of_vertices(graph, &graphs));
    TRY(typed_census(graph, (vertex_types){.graphs = graphs}, c->job.work, &census));
    TRY(c->request->non_induced ? induced_to_non_induced(work_step(c->job.work, 1, 1, 1), &census)
                                : GMINE_OK);
    for (size_t i = 0; i < census.row_count; i++) {
        const keyed_count *row = &census.rows[i];
        pattern_id pattern = unpack_pattern(packing, row->key);
        TRY(graph_censuses_add(graph->context, c->result, packed_graph(packing, row->key), &pattern,
                               count_of_row(row)));
    }
done:
    host_free(graphs);
    packed_list_free(&census);
    return status;
}

static bool has_closed_form_of_size(const gmine_graph *graph, const census_request *request, unsigned size,
                                    uint32_t graphs)
{
    mining_strategy strategy = graph->context->settings.strategy;
    return (strategy == STRATEGY_AUTO || strategy == STRATEGY_FORMULA) && size <= MAX_FORMULA_SIZE &&
           (census_is_plain(request) ||
            typed_census_applies(&graph->facts, packing_by_graph(graph, request, size, graphs)));
}

bool has_closed_forms_by_graph(const gmine_graph *graph, const census_request *request, uint32_t graphs)
{
    return has_closed_form_of_size(graph, request, request->max_size, graphs);
}

/* Plain closed forms take all their sizes in one go. */
static gmine_status count_size(collection_census *c, unsigned size, mining_strategy *strategy)
{
    const gmine_graph *graph = c->job.graph;
    census_request request = *c->request;
    *strategy = STRATEGY_FORMULA;
    if (!has_closed_form_of_size(graph, &request, size, graph->collection.count)) {
        request.min_size = request.max_size = size;
        return census_graph_by_graph(&c->job, &request, c->result, strategy);
    }
    if (!census_is_plain(&request)) {
        return count_by_types(c, packing_by_graph(graph, &request, size, graph->collection.count));
    }
    return size == min_u32(request.max_size, MAX_FORMULA_SIZE) ? count_by_orbits(c, size) : GMINE_OK;
}

static int compare_counts(const void *a, const void *b)
{
    const graph_count *first = a;
    const graph_count *second = b;
    return edge_compare(edge_pack(first->graph, first->pattern), edge_pack(second->graph, second->pattern));
}

void sort_graph_counts(graph_count *counts, uint64_t count)
{
    if (count) {
        qsort(counts, count, sizeof *counts, compare_counts);
    }
}

static gmine_status sort_result(gmine_context *context, graph_censuses *all)
{
    pattern_tally unsorted = all->patterns;
    all->patterns = (pattern_tally){0};
    gmine_status status = tally_add_all(context, &all->patterns, &unsorted);
    tally_sort(&all->patterns);
    for (uint64_t i = 0; status == GMINE_OK && i < all->count; i++) {
        const pattern_id *pattern = &unsorted.rows[all->counts[i].pattern].pattern;
        all->counts[i].pattern = (uint32_t)(tally_find(&all->patterns, pattern) - all->patterns.rows);
    }
    sort_graph_counts(all->counts, all->count);
    tally_free(&unsorted);
    return status;
}

gmine_status census_by_graph(const gmine_graph *graph, const census_request *request, work_unit work,
                             graph_censuses *result)
{
    collection_census c = {.request = request, .result = result};
    mining_strategy strategy = STRATEGY_FORMULA;
    gmine_status status = GMINE_OK;
    *result = (graph_censuses){0};
    TRY(census_check(graph->context, request));
    TRY(request->labelled ? require_labels(graph) : GMINE_OK);
    TRY(job_begin(graph, work, no_time, &c.job));
    for (unsigned size = request->min_size; size <= request->max_size; size++) {
        c.job.work = work_step(work, 0, size == request->max_size, 1);
        TRY(count_size(&c, size, &strategy));
        TRY(census_is_complete(request, size)
                ? catalogue_add(graph->context, size, request->directed, &result->patterns)
                : GMINE_OK);
    }
    TRY(sort_result(graph->context, result));
    result->run = job_report(&c.job, strategy);
done:
    return status;
}
