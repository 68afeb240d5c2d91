/* Samples are drawn side by side on the host, and then counted on the graph's device. The ranks take whole
 * samples, and all add them in the same order, so that rounding does not depend on their number. */
#include "engine/jobs/motifs/motifs.h"

#include <math.h>

#include "engine/graph/job_memory.h"
#include "engine/jobs/motifs/null_graphs.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

static const char stage[] = "sampling random graphs";

/* Welford's running sums, of each sample's exact difference from the graph's own count. */
typedef struct {
    long double mean, squares;
    uint64_t at_least;
} row_sums;

typedef struct {
    const motif_request *request;
    const gmine_graph *graph;
    motif_result *result;
    link_list original;
    row_sums *sums;
    edge_list *drawn;
    count128 *own_counts, *all_counts; /* Of one round, sample by sample. */
    uint64_t first_drawn, counted;
    work_unit work;
} sampler;

static census_request census_of(const motif_request *request)
{
    return (census_request){
        .min_size = request->min_size, .max_size = request->max_size, .directed = request->directed};
}

gmine_status motifs_check(gmine_context *context, const motif_request *request)
{
    if (request->min_size < 3 || request->max_size > (request->directed ? 4U : 5U)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "motif sizes run from 3 to 5, or to 4 with direction");
    }
    census_request census = census_of(request);
    return census_check(context, &census);
}

static bool claim_stopped(void *claim)
{
    return tasks_stopped(claim);
}

static gmine_status draw_worker(task_claim *claim, void *shared)
{
    sampler *s = shared;
    for (uint64_t i = 0; next_task(claim, &i);) {
        RETURN_IF_FAILED(draw_null_graph(s->graph->context, &s->original, s->request->seed,
                                         s->first_drawn + i, claim_stopped, claim, &s->drawn[i]));
    }
    return GMINE_OK;
}

static void add_sample(sampler *s, const count128 *counts)
{
    s->counted++;
    for (size_t i = 0; i < s->result->census.row_count; i++) {
        count128 own = s->result->census.rows[i].count;
        count128 found = counts[i];
        long double difference = found >= own ? (long double)(found - own) : -(long double)(own - found);
        row_sums *sums = &s->sums[i];
        long double from_old_mean = difference - sums->mean;
        sums->mean += from_old_mean / (long double)s->counted;
        sums->squares += from_old_mean * (difference - sums->mean);
        sums->at_least += found >= own;
    }
}

/* The samples make one stage of progress, whatever is done to each. */
static work_unit sample_work(const sampler *s)
{
    work_unit work = work_step(work_undivided(s->work), (double)s->counted, (double)s->counted,
                               (double)s->request->samples);
    work.stage = stage;
    return work;
}

static gmine_status count_sample(sampler *s, edge_list *edges, count128 *counts)
{
    census_request request = census_of(s->request);
    gmine_graph *sample = NULL;
    census_result census = {0};
    gmine_status status = GMINE_OK;
    TRY(graph_create_internal(s->graph, sample_work(s), edges, request.directed, &sample));
    TRY(census_run(sample, &request, sample_work(s), &census));
    for (size_t i = 0; i < census.row_count; i++) {
        counts[i] = census.rows[i].count;
    }
    run_report *run = &s->result->census.run;
    run->peak_device_bytes = max_u64(run->peak_device_bytes, census.run.peak_device_bytes);
done:
    host_free(census.rows);
    graph_free(sample);
    return status;
}

/* Each rank takes the next `each` samples, as far as there are any. */
static gmine_status take_round(sampler *s, uint64_t ranks, uint64_t each)
{
    uint64_t rows = s->result->census.row_count;
    uint64_t samples = s->request->samples;
    s->first_drawn = min_u64(samples, s->counted + s->work.roots.index * each);
    uint64_t count = min_u64(each, samples - s->first_drawn);
    RETURN_IF_FAILED(run_tasks(sample_work(s), stage, count, 1, draw_worker, s));
    for (uint64_t i = 0; i < count; i++) {
        RETURN_IF_FAILED(count_sample(s, &s->drawn[i], s->own_counts + i * rows));
    }
    RETURN_IF_FAILED(allgather(s->work, s->own_counts, each * rows * sizeof *s->own_counts, s->all_counts));
    for (uint64_t i = 0; i < ranks * each && s->counted < samples; i++) {
        add_sample(s, s->all_counts + i * rows);
    }
    return GMINE_OK;
}

static gmine_status take_samples(sampler *s)
{
    gmine_context *context = s->graph->context;
    uint64_t ranks = max_u32(1, s->work.roots.count);
    uint64_t rows = s->result->census.row_count;
    uint64_t bytes_each = draw_bytes(&s->original) + (ranks + 1) * rows * sizeof(count128);
    uint64_t fitting = max_u64(1, host_bytes_left(context) / 2 / bytes_each);
    uint64_t for_a_moment = 1 + (uint64_t)fmin(63, 0.01 / draw_seconds(&s->original));
    uint64_t at_once = min_u64(fitting, context_threads(context) * for_a_moment);
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(allreduce_min(s->work, &at_once));
    RETURN_IF_FAILED(HOST_ALLOCATE(context, s->drawn, at_once));
    TRY(HOST_ALLOCATE(context, s->own_counts, (ranks + 1) * at_once * rows));
    s->all_counts = s->own_counts + at_once * rows;
    while (s->counted < s->request->samples) {
        TRY(take_round(s, ranks, min_u64(at_once, divide_up(s->request->samples - s->counted, ranks))));
    }
done:
    for (uint64_t i = 0; i < at_once; i++) {
        edge_list_free(&s->drawn[i]);
    }
    host_free(s->drawn);
    host_free(s->own_counts);
    return status;
}

static motif_score score_of(const row_sums *sums, count128 own, uint64_t samples)
{
    long double deviation = samples > 1 ? sqrtl(sums->squares / (long double)(samples - 1)) : 0;
    return (motif_score){
        .mean = (double)fmaxl(0, (long double)own + sums->mean),
        .deviation = (double)deviation,
        .z = deviation > 0 ? (double)((0 - sums->mean) / deviation) : 0,
        .p = (1 + (double)sums->at_least) / (1 + (double)samples),
    };
}

gmine_status motifs_run(const gmine_graph *graph, const motif_request *request, work_unit work,
                        motif_result *result)
{
    gmine_context *context = graph->context;
    census_request census = census_of(request);
    sampler s = {.request = request, .graph = graph, .result = result, .work = work};
    csr_view lists = {0};
    running_job job;
    gmine_status status = GMINE_OK;
    *result = (motif_result){0};
    TRY(motifs_check(context, request));
    TRY(census_run(graph, &census, work, &result->census));
    TRY(job_begin(graph, work, no_time, &job));
    TRY(host_lists_copy(graph, WITH_NEIGHBOURS | (request->directed ? WITH_DIRECTIONS : 0), &lists));
    TRY(link_list_create(graph, &lists, &s.original));
    host_lists_free(&lists);
    TRY(HOST_ALLOCATE(context, s.sums, result->census.row_count));
    TRY(HOST_ALLOCATE(context, result->scores, result->census.row_count));

    run_report *run = &result->census.run;
    double each = draw_seconds(&s.original) / context_threads(context) + run->mine_seconds / 2;
    job_announce(&job, (double)request->samples * each, "fewer --samples make it shorter");
    TRY(take_samples(&s));
    for (size_t i = 0; i < result->census.row_count; i++) {
        result->scores[i] = score_of(&s.sums[i], result->census.rows[i].count, request->samples);
    }
    run_report whole = job_report(&job, STRATEGY_AUTO);
    run->mine_seconds += whole.mine_seconds;
    run->expected_seconds += whole.expected_seconds;
    run->peak_host_bytes = whole.peak_host_bytes;
done:
    host_lists_free(&lists);
    host_free(s.original.links);
    host_free(s.sums);
    return status;
}

void motif_result_free(motif_result *result)
{
    host_free(result->census.rows);
    host_free(result->scores);
    *result = (motif_result){0};
}
