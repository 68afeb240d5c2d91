/* Each sample is counted on the graph's device. All ranks add the samples in the same order, so that rounding
 * does not depend on their number. */
#include "engine/jobs/motifs/motifs.h"

#include <string.h>

#include "engine/jobs/match/match.h"
#include "engine/jobs/motifs/null_graphs.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { SMALLEST_MOTIF = 3, LARGEST_MOTIF = 5 };

typedef struct {
    const motif_request *request;
    const gmine_graph *graph;
    run_report *run;
    uint64_t ranks, counted;
    pattern_tally rows; /* With the graph's own counts. */
    sample_sums *sums;  /* In step with them. */
    count128 *found;    /* By row and rank, in the present samples. */
    uint64_t sum_capacity, found_capacity;
} sampler;

gmine_status motifs_check(gmine_context *context, const motif_request *request)
{
    if (request->query && query_has_edge_labels(request->query)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "random graphs have no edge labels, so the pattern must have none");
    }
    if (request->query) {
        return match_check(context, &(match_request){.query = request->query});
    }
    if (request->census.min_size < SMALLEST_MOTIF || request->census.max_size > LARGEST_MOTIF) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "motif sizes run from %d to %d; --pattern takes a larger pattern", SMALLEST_MOTIF,
                         LARGEST_MOTIF);
    }
    return census_check(context, &request->census);
}

static gmine_status count_query(const gmine_graph *graph, const query_graph *query, work_unit work,
                                census_result *counts)
{
    label_index by_label = {.graph = graph};
    match_result found;
    gmine_status status = GMINE_OK;
    TRY(match_count(&by_label, &(match_request){.query = query}, work, &found));
    if (count_overflowed(big_value(&found.count))) {
        TRY(SET_ERROR(work.context, GMINE_ERROR_OVERFLOW,
                      "the pattern's count passes 128 bits, which motifs cannot compare"));
    }
    TRY(HOST_ALLOCATE(work.context, counts->rows, 1));
    *counts->rows = (census_row){{.size = query->size}, big_value(&found.count)};
    counts->row_count = 1;
    counts->run = found.run;
done:
    label_index_free(&by_label);
    return status;
}

static gmine_status count_patterns(const gmine_graph *graph, const motif_request *request, work_unit work,
                                   census_result *counts)
{
    return request->query ? count_query(graph, request->query, work, counts)
                          : census_run(graph, &request->census, work, counts);
}

static gmine_status count_sample(const sampler *s, work_unit work, edge_list *edges, census_result *counts)
{
    const graph_facts *facts = &s->graph->facts;
    const motif_request *request = s->request;
    if (s->graph->labels && (request->query ? query_has_labels(request->query) : request->census.labelled)) {
        RETURN_IF_FAILED(HOST_ALLOCATE(work.context, edges->labels, facts->vertex_count));
        memcpy(edges->labels, s->graph->labels, facts->vertex_count * sizeof *edges->labels);
        edges->label_count = facts->label_count;
    }
    gmine_graph *sample = NULL;
    gmine_status status = GMINE_OK;
    TRY(graph_create_internal(s->graph, work, edges, request->census.directed, &sample));
    TRY(count_patterns(sample, request, work, counts));
    s->run->peak_device_bytes = max_u64(s->run->peak_device_bytes, counts->run.peak_device_bytes);
done:
    graph_free(sample);
    return status;
}

static gmine_status add_row(sampler *s, const pattern_id *pattern, count128 own)
{
    gmine_context *context = s->graph->context;
    RETURN_IF_FAILED(tally_add(context, &s->rows, pattern, own));
    RETURN_IF_FAILED(HOST_GROW(context, s->sums, s->sum_capacity, s->rows.row_count));
    return HOST_GROW(context, s->found, s->found_capacity, s->rows.row_count * s->ranks);
}

static gmine_status take_counts(void *state, uint32_t rank, const void *items, uint64_t count)
{
    sampler *s = state;
    for (const census_row *row = items; row < (const census_row *)items + count; row++) {
        RETURN_IF_FAILED(add_row(s, &row->pattern, 0));
        s->found[(uint64_t)(tally_find(&s->rows, &row->pattern) - s->rows.rows) * s->ranks + rank] =
            row->count;
    }
    return GMINE_OK;
}

static gmine_status take_sample(void *state, work_unit work, uint64_t number, edge_list *edges)
{
    (void)number;
    sampler *s = state;
    census_result counts = {0};
    gmine_status status = GMINE_OK;
    TRY(edges ? count_sample(s, work_undivided(work), edges, &counts) : GMINE_OK);
    TRY(allgather_items(work, counts.rows, counts.row_count, sizeof *counts.rows, take_counts, s));
    for (uint64_t rank = 0; rank < s->ranks && s->counted < s->request->samples; rank++) {
        s->counted++;
        for (size_t row = 0; row < s->rows.row_count; row++) {
            sums_add_sample(&s->sums[row], s->rows.rows[row].count, s->found[row * s->ranks + rank],
                            s->counted);
            s->found[row * s->ranks + rank] = 0;
        }
    }
done:
    host_free(counts.rows);
    return status;
}

static gmine_status score_rows(const sampler *s, motif_result *result)
{
    RETURN_IF_FAILED(HOST_ALLOCATE(s->graph->context, result->scores, s->rows.row_count));
    result->row_count = s->rows.row_count;
    for (size_t row = 0; row < result->row_count; row++) {
        result->scores[row] = score_of(s->rows.rows[row], &s->sums[row], s->counted);
    }
    compare_scores(result->scores, result->row_count);
    return GMINE_OK;
}

gmine_status motifs_run(const gmine_graph *graph, const motif_request *request, work_unit work,
                        motif_result *result)
{
    sampler s = {
        .request = request, .graph = graph, .run = &result->run, .ranks = max_u32(1, work.roots.count)};
    census_result own = {0};
    null_model model = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (motif_result){0};
    TRY(motifs_check(graph->context, request));
    TRY(job_begin(graph, work, no_time, &job));
    TRY(null_model_create(graph, request->null, request->census.directed, &model));
    TRY(count_patterns(graph, request, work, &own));
    result->run = own.run;
    result->null = model.kind;
    for (const census_row *row = own.rows; row < own.rows + own.row_count; row++) {
        TRY(add_row(&s, &row->pattern, row->count));
    }
    double each = draw_seconds(&model) / context_threads(graph->context) + own.run.mine_seconds / 2;
    job_announce(&job, (double)request->samples * each, "fewer --samples make it shorter");
    TRY(for_each_null_graph(&model, (sample_range){request->seed, 0, request->samples}, work, take_sample,
                            &s));
    TRY(score_rows(&s, result));
    run_report whole = job_report(&job, STRATEGY_AUTO);
    result->run.mine_seconds = whole.mine_seconds;
    result->run.expected_seconds = whole.expected_seconds;
    result->run.peak_host_bytes = whole.peak_host_bytes;
done:
    null_model_free(&model);
    tally_free(&s.rows);
    host_free(own.rows);
    host_free(s.sums);
    host_free(s.found);
    return status;
}
