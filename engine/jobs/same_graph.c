#include "engine/jobs/same_graph.h"

#include "engine/graphlet/columns.h"
#include "engine/runtime/host_memory.h"

enum { WORDS_DIGESTED_AT_ONCE = 1 << 19, ROWS_GATHERED_AT_ONCE = 1 << 14 };

/* Each word is mixed with its position, so that the words need not wait for each other. */
static gmine_status digest_array(const running_job *job, const void *array, uint64_t bytes, uint64_t *digest)
{
    uint64_t *words = NULL;
    uint64_t capacity = min_u64(WORDS_DIGESTED_AT_ONCE, divide_up(bytes, sizeof *words));
    uint64_t salt = mix_bits(*digest);
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->graph->context, words, capacity));
    for (uint64_t first = 0; array && first < bytes; first += capacity * sizeof *words) {
        uint64_t length = min_u64(capacity * sizeof *words, bytes - first);
        uint64_t count = divide_up(length, sizeof *words);
        words[count - 1] = 0;
        TRY(job->operators->graphlets->to_host(job->graph, words, (const char *)array + first, length));
        for (uint64_t i = 0; i < count; i++, salt += 0x9e3779b97f4a7c15U) {
            *digest += mix_bits(words[i] + salt);
        }
    }
done:
    host_free(words);
    return status;
}

static gmine_status digest_graph(gmine_graph *graph)
{
    running_job job;
    RETURN_IF_FAILED(job_begin(graph, 0, &job));
    csr_view view = job.operators->graphlets->view(graph);
    uint64_t vertices = view.vertex_count;
    uint64_t digest = vertices;
    RETURN_IF_FAILED(digest_array(&job, view.out_offsets, vertices * sizeof *view.out_offsets, &digest));
    RETURN_IF_FAILED(
        digest_array(&job, view.out_neighbours, view.edge_count * sizeof *view.out_neighbours, &digest));
    RETURN_IF_FAILED(digest_array(&job, view.directions, 2 * view.edge_count, &digest));
    RETURN_IF_FAILED(digest_array(&job, view.labels, vertices * sizeof *view.labels, &digest));
    graph->digest = digest | 1;
    return GMINE_OK;
}

gmine_status require_same_graph_on_ranks(gmine_graph *graph)
{
    RETURN_IF_FAILED(graph->digest || partition_is_whole(graph->context->share) ? GMINE_OK
                                                                                : digest_graph(graph));
    return require_same_on_ranks(graph->context, graph->digest, GMINE_ERROR_INPUT, "graph");
}

gmine_status allreduce_tally(gmine_context *context, pattern_tally *tally)
{
    uint64_t ranks = context->share.count;
    if (partition_is_whole(context->share)) {
        return GMINE_OK;
    }
    uint64_t rows_short = UINT64_MAX - tally->row_count;
    RETURN_IF_FAILED(allreduce_min(context, &rows_short));
    uint64_t most_rows = UINT64_MAX - rows_short;
    uint64_t at_once = min_u64(most_rows, divide_up(ROWS_GATHERED_AT_ONCE, ranks));
    pattern_tally sum = {0};
    pattern_count *all = NULL;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(context, all, (ranks + 1) * at_once));
    pattern_count *own = all + ranks * at_once;
    for (uint64_t first = 0; first < most_rows; first += at_once) {
        /* A rank that has run out of rows sends patterns of no vertices. */
        for (uint64_t i = 0; i < at_once; i++) {
            own[i] = first + i < tally->row_count ? tally->rows[first + i] : (pattern_count){0};
        }
        TRY(allgather(context, own, at_once * sizeof *own, all));
        for (const pattern_count *row = all; row < own; row++) {
            TRY(row->pattern.size ? tally_add(context, &sum, &row->pattern, row->count) : GMINE_OK);
        }
    }
done:
    host_free(all);
    tally_free(tally);
    *tally = sum;
    return status;
}

gmine_status job_shares_triangles(const running_job *job, bool *shares)
{
    uint64_t all_on_cpus = !job->graph->cuda;
    gmine_status status = allreduce_min(job->graph->context, &all_on_cpus);
    *shares = all_on_cpus;
    return status;
}
