#include "engine/clique/streamed/streamed_cliques.h"

#include <string.h>

/* A root has the start of its matrix, and a place in a size class. */
enum { BYTES_PER_ROOT = 8 + 5, EDGE_TRIANGLES = 0 };

static const range_contents out_lists = {.lists = WITH_OUT_NEIGHBOURS};

typedef struct {
    const gmine_graph *graph;
    clique_step_plan plan;
    count128 found[SMALL_CLIQUE_COUNTS];
    resident_visitor visit;
    void *state;
} clique_sweep;

static gmine_status take_step(clique_sweep *sweep, work_unit work)
{
    count128 found[SMALL_CLIQUE_COUNTS] = {0};
    sweep->plan.owners = work.roots;
    RETURN_IF_FAILED(run_clique_step(sweep->graph, &sweep->plan, work, count_sink(found)));
    for (unsigned i = 0; i < SMALL_CLIQUE_COUNTS; i++) {
        sweep->found[i] = count_add(sweep->found[i], found[i]);
    }
    return GMINE_OK;
}

static gmine_status join_with_resident(void *state, const vertex_range *streamed, work_unit work)
{
    clique_sweep *sweep = state;
    bool roots_stay = sweep->plan.step == JOIN_INTO_MATRICES;
    sweep->plan.roots = roots_stay ? *work.range : *streamed;
    sweep->plan.probed = roots_stay ? *streamed : *work.range;
    return take_step(sweep, work);
}

static gmine_status join(clique_sweep *sweep, clique_step step, work_unit work)
{
    sweep->plan.step = step;
    return visit_own_and_stream(work, &out_lists, step == JOIN_INTO_MATRICES ? MEETS_HIGHER : MEETS_LOWER,
                                join_with_resident, sweep);
}

static gmine_status count_triangles_into(void *state, work_unit work)
{
    return join(state, JOIN_AND_COUNT, work);
}

gmine_status stream_triangles(const gmine_graph *graph, work_unit work, count128 found[SMALL_CLIQUE_COUNTS])
{
    clique_sweep sweep = {.graph = graph};
    range_contents contents = {.lists = WITH_OUT_NEIGHBOURS, .spare_bytes[BY_VERTEX] = BYTES_PER_ROOT - 8};
    gmine_status status =
        for_each_resident_range(graph, work, &contents, MEETS_LOWER, count_triangles_into, &sweep);
    memcpy(found, sweep.found, sizeof sweep.found);
    return status;
}

/* Matrices */

void plan_for_matrices(range_contents *contents, unsigned scale)
{
    contents->lists |= WITH_OUT_OFFSETS;
    contents->spare_bytes[BY_VERTEX] += BYTES_PER_ROOT;
    contents->bytes_per_matrix_word = scale * sizeof(uint32_t);
}

static gmine_status find_matrix_starts(const gmine_graph *graph, work_unit work, uint64_t *starts)
{
    uint64_t roots = range_size(work.range, BY_VERTEX);
    clique_sweep sizing = {.graph = graph, .plan = {.step = SIZE_MATRICES, .roots = *work.range}};
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    if (matrix_words_for(graph->facts.max_out_degree) > UINT32_MAX) {
        return SET_ERROR(graph->context, GMINE_ERROR_MEMORY,
                         "a neighbourhood of %u vertices is too large to stream",
                         graph->facts.max_out_degree);
    }
    TRY(job_memory_reserve(&memory, JOB_ARRAY(sizing.plan.counts, roots)));
    TRY(take_step(&sizing, work));
    TRY(job_prefix_sums(graph, sizing.plan.counts, roots, starts));
done:
    job_memory_free(&memory);
    return status;
}

gmine_status allocate_matrices(job_memory *memory, work_unit work, unsigned scale)
{
    vertex_range *range = work.range;
    uint64_t roots = range_size(range, BY_VERTEX);
    uint64_t *starts = NULL;
    uint64_t words = 0;
    work = work_step(work, 0, 0, 1);
    RETURN_IF_FAILED(job_memory_reserve(memory, JOB_ARRAY(starts, roots + 1)));
    RETURN_IF_FAILED(find_matrix_starts(memory->graph, work, starts));
    RETURN_IF_FAILED(job_to_host(memory->graph, &words, starts + roots, sizeof words));
    range->matrices = (range_matrices){.starts = moved_back(starts, range->first[BY_VERTEX], sizeof *starts)};
    return job_memory_allocate(memory, work, &JOB_ARRAY(range->matrices.words, scale * words), 1);
}

static gmine_status fill_and_visit(void *state, work_unit work)
{
    clique_sweep *outer = state;
    clique_sweep sweep = {.graph = outer->graph};
    job_memory memory = {.graph = sweep.graph};
    gmine_status status = GMINE_OK;
    TRY(allocate_matrices(&memory, work, 1));
    TRY(join(&sweep, JOIN_INTO_MATRICES, work_step(work, 0, 1, 2)));
    TRY(outer->visit(outer->state, work_step(work, 1, 2, 2)));
done:
    job_memory_free(&memory);
    return status;
}

gmine_status stream_matrices(const gmine_graph *graph, work_unit work, range_contents contents,
                             resident_visitor visit, void *state)
{
    contents.lists |= WITH_OUT_NEIGHBOURS;
    plan_for_matrices(&contents, 1);
    return for_each_resident_range(graph, work, &contents, MEETS_HIGHER, fill_and_visit,
                                   &(clique_sweep){.graph = graph, .visit = visit, .state = state});
}

gmine_status count_in_matrices(const gmine_graph *graph, work_unit work, count128 found[SMALL_CLIQUE_COUNTS])
{
    clique_step_plan plan = {SUM_MATRICES, *work.range, .owners = work.roots};
    return run_clique_step(graph, &plan, work, count_sink(found));
}

gmine_status set_matrix_form(const gmine_graph *graph, work_unit work, bool symmetric)
{
    if (!work.range || work.range->matrices.are_symmetric == symmetric) {
        return GMINE_OK;
    }
    /* A deadline must not leave them half way. */
    work.deadline = 0;
    work.range->matrices.are_symmetric = symmetric;
    return take_step(
        &(clique_sweep){.graph = graph,
                        .plan = {.step = symmetric ? MAKE_SYMMETRIC : MAKE_UPPER, .roots = *work.range}},
        work_step(work, 0, 0, 1));
}

/* Edge sums */

/* An edge's other triangles have lower roots. Finding those again makes its count whole here, so that no
 * counts go back and forth, to the host or among ranks. */
static gmine_status sum_resident_edges(void *state, work_unit work)
{
    clique_sweep *sweep = state;
    sweep->plan.counts = work.range->columns[EDGE_TRIANGLES];
    RETURN_IF_FAILED(join(sweep, JOIN_ONTO_PROBED, work_step(work, 0, 3, 4)));
    sweep->plan.step = SUM_MATRICES;
    sweep->plan.roots = *work.range;
    return take_step(sweep, work_step(work, 3, 4, 4));
}

gmine_status stream_edge_sums(const gmine_graph *graph, work_unit work, uint32_t *edge_triangles,
                              count128 found[SMALL_CLIQUE_COUNTS])
{
    const graph_facts *facts = &graph->facts;
    clique_sweep sweep = {
        .graph = graph,
        .plan = {.degree_runs = facts->degree_runs, .degree_run_count = facts->degree_run_count}};
    range_contents contents = {0};
    contents.columns[EDGE_TRIANGLES] = (range_column){
        NULL, BY_EDGE, edge_triangles ? COLUMN_WRITTEN : COLUMN_SCRATCH, sizeof *edge_triangles};
    contents.columns[EDGE_TRIANGLES].host = edge_triangles;
    job_memory memory = {.graph = graph};
    gmine_status status = GMINE_OK;
    TRY(job_memory_mirror(&memory, work, JOB_ARRAY(sweep.plan.degree_runs, facts->degree_run_count), false));
    TRY(stream_matrices(graph, work, contents, sum_resident_edges, &sweep));
    memcpy(found, sweep.found, sizeof sweep.found);
done:
    job_memory_free(&memory);
    return status;
}
