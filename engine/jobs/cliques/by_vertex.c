/* The cliques that hold each vertex. Listing and pivoting race as they do for totals. */
#include <math.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/jobs/cliques/race.h"
#include "engine/jobs/cliques/tracking.h"
#include "engine/runtime/host_memory.h"

enum { MOST_COEFFICIENTS = 1 << 20 };

typedef struct {
    running_job *job;
    leaf_layout layout;
    row_counts *counts;
} vertex_job;

static count128 sum_of(uint64_t modulus, count128 a, count128 b)
{
    return modulus ? (a + b) % modulus : a + b;
}

/* Each polynomial is the one before it times 1 + x, or the first with one pair less times 1 + 2x. */
static void fill_polynomials(const leaf_layout *layout, count128 *row)
{
    const polynomial_table *table = &layout->polynomials;
    uint64_t width = table->power_limit;
    for (uint64_t index = 0; index < (uint64_t)table->pair_limit * layout->pivot_limit;
         index++, row += width) {
        bool adds_pair = index % layout->pivot_limit == 0;
        row[0] = 1;
        for (uint64_t power = 1; index && power < width; power++) {
            const count128 *before = row - (adds_pair ? layout->pivot_limit : 1) * width + power;
            row[power] = sum_of(table->modulus, before[0], before[-1] << adds_pair);
        }
    }
}

static gmine_status pivot_into(void *state, work_unit work, result_sink sink)
{
    const vertex_job *v = state;
    leaf_layout layout = v->layout;
    polynomial_table *table = &layout.polynomials;
    uint64_t each = (uint64_t)layout.pivot_limit * layout.max_size;
    table->power_limit = layout.max_size;
    table->pair_limit = layout.maximal ? 0 : (uint32_t)min_u64(PAIRS_PER_LAYER, MOST_COEFFICIENTS / each + 1);
    job_memory memory = {.graph = v->job->graph};
    count128 *coefficients = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, coefficients, each * table->pair_limit));
    fill_polynomials(&layout, coefficients);
    table->coefficients = coefficients;
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(table->coefficients, each * table->pair_limit), false));
    TRY(count_cliques_by_pivoting(v->job->graph, &layout, work, sink));
done:
    job_memory_free(&memory);
    host_free(coefficients);
    return status;
}

static gmine_status list_into(void *state, work_unit work, result_sink sink)
{
    const vertex_job *v = state;
    for (unsigned size = v->layout.min_size; size <= v->layout.max_size; size++) {
        clique_plan plan = {.size = size, .column = size - v->layout.first_column_size};
        RETURN_IF_FAILED(credit_cliques_by_listing(v->job->graph, &plan, work, sink));
    }
    return GMINE_OK;
}

static gmine_status pivot(void *state, work_unit work)
{
    const vertex_job *v = state;
    return row_counts_collect(v->job->graph, work, pivot_into, state, v->counts);
}

static gmine_status list(void *state, work_unit work)
{
    const vertex_job *v = state;
    return row_counts_collect(v->job->graph, work, list_into, state, v->counts);
}

static gmine_status pivot_by_modulus(void *state, uint64_t modulus, row_counts *found)
{
    vertex_job v = *(const vertex_job *)state;
    v.layout.polynomials.modulus = modulus;
    v.counts = found;
    RETURN_IF_FAILED(pivot(&v, v.job->work));
    return allreduce_row_counts(v.job->work, found);
}

static gmine_status count_own_roots(vertex_job *v, clique_method *method)
{
    unsigned max_size = v->layout.max_size;
    if (*method == CLIQUES_BY_PIVOTING || v->layout.maximal || max_size > MAX_LISTING_SIZE) {
        *method = CLIQUES_BY_PIVOTING;
        return pivot_where_it_pays(v->job, pivot, v);
    }
    if (*method == CLIQUES_BY_LISTING || max_size == 3) {
        *method = CLIQUES_BY_LISTING;
        return list(v, v->job->work);
    }
    count128 found[SMALL_CLIQUE_COUNTS];
    RETURN_IF_FAILED(
        count_small_cliques(v->job->graph, &(clique_plan){.size = 4}, v->job->work, count_sink(found)));
    return race_methods(&(clique_race){v->job, list, pivot, v},
                        time_for(expected_subcliques(found, max_size), time_per_credited_subclique), method);
}

/* Each clique at a vertex has a root among it and its neighbours, and the rest among that root's
 * out-neighbours. */
static double bound_on_bits(const graph_facts *facts, unsigned max_size)
{
    return log2(facts->max_degree + 1.0) + (max_size - 1) * log2(facts->max_out_degree + 1.0) + 1;
}

/* No vertex is in more cliques than the graph has. The totals also tell where the sizes end. */
static gmine_status narrow_by_totals(running_job *job, clique_request *request, double *bits)
{
    big_counts totals = {0};
    clique_method method = CLIQUES_BY_BEST;
    gmine_status status = request->maximal
                              ? count_maximal_cliques(job, request->min_size, request->max_size, &totals)
                              : count_cliques(job, request->min_size, request->max_size, &method, &totals);
    *bits = 0;
    request->max_size = 0;
    for (unsigned size = request->min_size; status == GMINE_OK && size < totals.size_limit; size++) {
        *bits = fmax(*bits, (double)big_count_bits(&totals, size));
        request->max_size = big_count_is_zero(&totals, size) ? request->max_size : size;
    }
    big_counts_free(&totals);
    return status;
}

static void set_smallest_sizes(const graph_facts *facts, clique_request request, const row_counts *counts)
{
    for (uint32_t vertex = 0; vertex < lone_vertices(facts, request); vertex++) {
        *row_count_at(counts, vertex, 0) = 1;
    }
    bool has_edges = !request.maximal && request.min_size <= 2 && request.max_size >= 2;
    for (const degree_run *run = facts->degree_runs;
         has_edges && run < facts->degree_runs + facts->degree_run_count; run++) {
        for (uint32_t vertex = run->first; vertex < run[1].first; vertex++) {
            *row_count_at(counts, vertex, 2 - request.min_size) = run->degree;
        }
    }
}

gmine_status count_cliques_by_vertex(running_job *job, clique_request request, clique_method *method,
                                     row_counts *counts)
{
    const graph_facts *facts = &job->graph->facts;
    *counts = (row_counts){0};
    /* Maximal cliques are visited one by one. */
    double bits = request.maximal ? 64 : bound_on_bits(facts, request.max_size);
    bool has_many_sizes = request.max_size - request.min_size > MAX_LISTING_SIZE;
    RETURN_IF_FAILED(bits > 128 || has_many_sizes ? narrow_by_totals(job, &request, &bits) : GMINE_OK);
    uint32_t columns = max_u32(request.max_size, request.min_size) - request.min_size + 1;
    vertex_job v = {job, tracking_layout(facts, request, CLIQUES_BY_VERTEX), counts};
    v.layout.min_size = max_u32(v.layout.min_size, request.maximal ? 2 : 3);
    if (bits > 128) {
        *method = CLIQUES_BY_PIVOTING;
        RETURN_IF_FAILED(row_counts_from_remainders(job->work, facts->vertex_count, columns, bits,
                                                    pivot_by_modulus, &v, counts));
    } else {
        RETURN_IF_FAILED(row_counts_create(job->work.context, facts->vertex_count, columns, bits, counts));
        RETURN_IF_FAILED(v.layout.min_size <= v.layout.max_size ? count_own_roots(&v, method) : GMINE_OK);
        RETURN_IF_FAILED(allreduce_row_counts(job->work, counts));
    }
    *method = *method == CLIQUES_BY_BEST ? CLIQUES_BY_LISTING : *method;
    set_smallest_sizes(facts, request, counts);
    return GMINE_OK;
}
