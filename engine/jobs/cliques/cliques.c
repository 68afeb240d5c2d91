#include "engine/jobs/cliques/cliques.h"

#include <math.h>

#include "engine/clique/streamed/streamed_cliques.h"
#include "engine/jobs/cliques/race.h"
#include "engine/jobs/expansion.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { FIRST_DEPTH = 32 };

typedef struct {
    running_job *job;
    gmine_context *context;
    unsigned min_size, max_size; /* What is still to count. */
    big_counts *counts;
} clique_job;

gmine_status cliques_check(gmine_context *context, unsigned min_size, unsigned max_size,
                           clique_method *method)
{
    mining_strategy strategy = context->settings.strategy;
    *method = strategy == STRATEGY_EXPAND ? CLIQUES_BY_EXPANSION : CLIQUES_BY_BEST;
    if (!min_size || min_size > max_size) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "clique sizes start at 1, the smaller first");
    }
    if (strategy == STRATEGY_PLAN) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy plan does not apply to count-cliques; `match` has it");
    }
    if (strategy == STRATEGY_EXPAND && max_size > MAX_PATTERN_SIZE) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "strategy expand does not apply to cliques above %d vertices", MAX_PATTERN_SIZE);
    }
    return GMINE_OK;
}

static gmine_status expand_one_size(const clique_job *c, unsigned size)
{
    expansion_program program = clique_program(size, false);
    pattern_tally found = {0};
    gmine_status status = GMINE_OK;
    TRY(expansion_place_and_run(c->job, &program, "strategy auto is far faster", &found));
    TRY(big_counts_add(c->context, c->counts, size, found.row_count ? found.rows->count : 0));
done:
    tally_free(&found);
    return status;
}

static gmine_status expand(const clique_job *c)
{
    for (unsigned size = c->min_size; size <= c->max_size; size++) {
        RETURN_IF_FAILED(expand_one_size(c, size));
    }
    return GMINE_OK;
}

/* Keeps each size that it finishes, in case the deadline passes. */
static gmine_status list(void *state, work_unit work)
{
    clique_job *c = state;
    RETURN_IF_FAILED(c->min_size <= c->max_size ? set_matrix_form(c->job->graph, work, false) : GMINE_OK);
    for (; c->min_size <= c->max_size; c->min_size++) {
        count128 cliques = 0;
        RETURN_IF_FAILED(count_cliques_by_listing(c->job->graph, &(clique_plan){.size = c->min_size}, work,
                                                  count_sink(&cliques)));
        RETURN_IF_FAILED(big_counts_add(c->context, c->counts, c->min_size, cliques));
    }
    return GMINE_OK;
}

static gmine_status pivot(void *state, work_unit work)
{
    clique_job *c = state;
    const gmine_graph *graph = c->job->graph;
    leaf_layout layout = {.min_size = c->min_size,
                          .max_size = c->max_size,
                          .depth = FIRST_DEPTH / 2,
                          .pivot_limit = graph->facts.max_out_degree + 1};
    count128 *cells = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(set_matrix_form(graph, work, true));
    do {
        layout.depth *= 2;
        host_free(cells);
        TRY(HOST_ALLOCATE(c->context, cells, leaf_cell_count(&layout) + 1));
        TRY(count_cliques_by_pivoting(graph, &layout, work, count_sink(cells)));
    } while (cells[leaf_cell_count(&layout)]);
    TRY(big_counts_add_leaves(c->context, c->counts, &layout, cells));
    c->min_size = c->max_size + 1;
done:
    host_free(cells);
    return status;
}

static bool is_done(const clique_job *c)
{
    return c->min_size > c->max_size;
}

static gmine_status take_size(clique_job *c, unsigned size, count128 cliques)
{
    if (size != c->min_size || is_done(c)) {
        return GMINE_OK;
    }
    c->min_size++;
    return big_counts_add(c->context, c->counts, size, cliques);
}

static gmine_status count_small_sizes(clique_job *c, double *subcliques)
{
    count128 found[SMALL_CLIQUE_COUNTS];
    const gmine_graph *graph = c->job->graph;
    work_unit work = c->job->work;
    RETURN_IF_FAILED(work.range  ? count_in_matrices(graph, work, found)
                     : work.room ? stream_triangles(graph, work, found)
                                 : count_small_cliques(graph, &(clique_plan){.size = min_u32(c->max_size, 4)},
                                                       work, count_sink(found)));
    *subcliques = expected_subcliques(found, c->max_size);
    RETURN_IF_FAILED(take_size(c, 3, found[FOUND_TRIANGLES]));
    return take_size(c, 4, found[FOUND_4_CLIQUES]);
}

static gmine_status count_own_roots(clique_job *c, clique_method *method)
{
    if (!is_done(c) && *method == CLIQUES_BY_PIVOTING) {
        return pivot(c, c->job->work);
    }
    double subcliques = INFINITY;
    if (!is_done(c) && c->max_size <= MAX_LISTING_SIZE) {
        RETURN_IF_FAILED(count_small_sizes(c, &subcliques));
    }
    if (is_done(c) || (*method == CLIQUES_BY_LISTING && c->max_size <= MAX_LISTING_SIZE)) {
        *method = CLIQUES_BY_LISTING;
        return list(c, c->job->work);
    }
    return race_methods(&(clique_race){c->job, list, pivot, c}, time_for(subcliques, time_per_subclique),
                        method);
}

typedef struct {
    const clique_job *whole;
    clique_method asked, *used;
} streamed_job;

/* Each range runs its own race, so the graph is streamed only once. */
static gmine_status count_in_range(void *state, work_unit work)
{
    const streamed_job *streamed = state;
    running_job job = *streamed->whole->job;
    clique_job c = *streamed->whole;
    job.work = work;
    c.job = &job;
    *streamed->used = streamed->asked;
    return count_own_roots(&c, streamed->used);
}

static gmine_status count_on_this_rank(clique_job *c, clique_method *method)
{
    running_job *job = c->job;
    bool is_first = !job->work.roots.index;
    RETURN_IF_FAILED(take_size(c, 1, is_first ? job->graph->facts.vertex_count : 0));
    RETURN_IF_FAILED(take_size(c, 2, is_first ? job->graph->facts.edge_count : 0));
    RETURN_IF_FAILED(is_done(c) ? GMINE_OK : choose_streaming(job->graph, (needs_in_place){0}, &job->work));
    if (is_done(c) || !job->work.room || (c->max_size == 3 && *method != CLIQUES_BY_PIVOTING)) {
        return count_own_roots(c, method);
    }
    streamed_job streamed = {c, *method, method};
    *method = CLIQUES_BY_LISTING; /* For a rank that gets no range. */
    return stream_matrices(job->graph, job->work, (range_contents){0}, count_in_range, &streamed);
}

gmine_status count_cliques(running_job *job, unsigned min_size, unsigned max_size, clique_method *method,
                           big_counts *counts)
{
    const graph_facts *facts = &job->graph->facts;
    clique_job c = {job, job->graph->context, min_size, min_u32(max_size, facts->max_out_degree + 1), counts};
    /* Each of under 2^32 roots has at most 2^max_out_degree cliques. */
    RETURN_IF_FAILED(
        big_counts_create(c.context, c.max_size + 1, (uint64_t)facts->max_out_degree + 32, counts));
    if (*method == CLIQUES_BY_EXPANSION) {
        return expand(&c);
    }
    job_announce(job, 0, advice_to_estimate);
    RETURN_IF_FAILED(count_on_this_rank(&c, method));
    job->work.room = 0;
    /* No total outgrows its limbs, so all sizes can be summed as one number. */
    return allreduce_limbs(job->work, counts->limbs, counts->size_limit * counts->limbs_each);
}
