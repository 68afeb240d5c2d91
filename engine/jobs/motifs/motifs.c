/* Samples are counted on the graph's device, and small ones many at once, as a collection. All ranks add the
 * samples in the same order, so that rounding does not depend on their number. */
#include "engine/jobs/motifs/motifs.h"

#include <string.h>

#include "engine/jobs/collection/census_by_graph.h"
#include "engine/jobs/match/match.h"
#include "engine/jobs/motifs/sample_counts.h"
#include "engine/null/null_graphs.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

enum { SMALLEST_MOTIF = 3, LARGEST_MOTIF = 5 };

enum { MOST_COUNTS_IN_A_BATCH = 1 << 22 };

typedef struct {
    const motif_request *request;
    const gmine_graph *graph;
    run_report *run;
    uint64_t ranks, counted;
    pattern_tally rows; /* With the graph's own counts. */
    sample_sums *sums;  /* In step with them. */
    uint64_t sum_capacity;
    graph_count
        *found; /* By all ranks in a batch: its graphs are the samples, and its patterns those rows. */
    uint64_t found_count, found_capacity;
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

static gmine_status count_samples(const sampler *s, work_unit work, edge_list *edges, sample_counts *found)
{
    const graph_facts *facts = &s->graph->facts;
    const motif_request *request = s->request;
    if (s->graph->labels && (request->query ? query_has_labels(request->query) : request->census.labelled)) {
        RETURN_IF_FAILED(HOST_ALLOCATE(work.context, edges->labels, edges->slot_count));
        for (uint32_t first = 0; first < edges->slot_count; first += facts->vertex_count) {
            memcpy(edges->labels + first, s->graph->labels, facts->vertex_count * sizeof *edges->labels);
        }
        edges->label_count = facts->label_count;
    }
    gmine_graph *samples = NULL;
    gmine_status status = GMINE_OK;
    TRY(graph_create_internal(s->graph, work, edges, request->census.directed, &samples));
    TRY(count_motifs(samples, request, work, found));
    s->run->peak_device_bytes = max_u64(s->run->peak_device_bytes, found->run.peak_device_bytes);
done:
    graph_free(samples);
    return status;
}

static gmine_status add_row(sampler *s, const pattern_id *pattern, count128 own)
{
    RETURN_IF_FAILED(tally_add(s->graph->context, &s->rows, pattern, own));
    return HOST_GROW(s->graph->context, s->sums, s->sum_capacity, s->rows.row_count);
}

static gmine_status take_counts(void *state, uint32_t rank, const void *items, uint64_t count)
{
    sampler *s = state;
    RETURN_IF_FAILED(HOST_GROW(s->graph->context, s->found, s->found_capacity, s->found_count + count));
    for (const sample_count *item = items; item < (const sample_count *)items + count; item++) {
        RETURN_IF_FAILED(add_row(s, &item->row.pattern, 0));
        s->found[s->found_count++] =
            (graph_count){item->row.count, (uint32_t)(item->sample * s->ranks + rank),
                          (uint32_t)(tally_find(&s->rows, &item->row.pattern) - s->rows.rows)};
    }
    return GMINE_OK;
}

static gmine_status take_batch(void *state, work_unit work, sample_batch batch)
{
    sampler *s = state;
    sample_counts own = {0};
    gmine_status status = GMINE_OK;
    s->found_count = 0;
    TRY(batch.edges ? count_samples(s, work_undivided(work), batch.edges, &own) : GMINE_OK);
    TRY(allgather_items(work, own.counts, own.count, sizeof *own.counts, take_counts, s));
    sort_graph_counts(s->found, s->found_count);
    for (uint64_t sample = 0, i = 0; sample < batch.count; sample++) {
        s->counted++;
        for (size_t row = 0; row < s->rows.row_count; row++) {
            bool occurs = i < s->found_count && s->found[i].graph == sample && s->found[i].pattern == row;
            sums_add_sample(&s->sums[row], s->rows.rows[row].count, occurs ? s->found[i++].count : 0,
                            s->counted);
        }
    }
done:
    host_free(own.counts);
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
    sample_counts own = {0};
    null_model model = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (motif_result){0};
    TRY(motifs_check(graph->context, request));
    TRY(job_begin(graph, work, no_time, &job));
    TRY(null_model_create(graph, request->null, request->census.directed, &model));
    TRY(count_motifs(graph, request, work, &own));
    result->null = model.kind;
    for (uint64_t i = 0; i < own.count; i++) {
        TRY(add_row(&s, &own.counts[i].row.pattern, own.counts[i].row.count));
    }
    time_estimate drawing = drawing_time(&model, request->samples);
    TRY(job_reconsider(&job, drawing));
    job_announce(&job, job_seconds(&job, drawing) + (double)request->samples * own.run.mine_seconds / 2,
                 "fewer --samples make it shorter");
    uint32_t together = (uint32_t)min_u64(request->samples, MOST_COUNTS_IN_A_BATCH / (own.count + 1));
    TRY(for_each_null_graph(
        graph, &model, (sample_range){request->seed, 0, request->samples}, work,
        (null_graph_sink){take_batch, &s, gains_by_union(graph, request, together) ? together : 1, false}));
    TRY(score_rows(&s, result));
    run_report whole = job_report(&job, STRATEGY_AUTO);
    whole.strategy = own.run.strategy;
    whole.peak_device_bytes = max_u64(whole.peak_device_bytes, result->run.peak_device_bytes);
    result->run = whole;
done:
    null_model_free(&model);
    tally_free(&s.rows);
    host_free(own.counts);
    host_free(s.sums);
    host_free(s.found);
    return status;
}
