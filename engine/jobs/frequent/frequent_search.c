/* Frequent patterns level by level, with no embedding stored. Memory holds one bit for each vertex that may
 * play each vertex of the last level's frequent patterns, and of one batch of candidates. */
#include <string.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/jobs/frequent/frequent.h"
#include "engine/jobs/frequent/frequent_growth.h"
#include "engine/jobs/frequent/support_batch.h"
#include "engine/match/candidates/build_candidates.h"
#include "engine/runtime/host_memory.h"

/* What a pattern takes beside its bits, on the back end. */
enum { WORDS_PER_VERTEX = 16, WORDS_PER_EDGE = 4 };

enum { CPU_BATCH_WORDS = 1 << 22, GPU_BATCH_WORDS = 1 << 25 };

typedef struct {
    running_job *job;
    const frequent_request *request;
    const label_index *by_label;
    host_candidates built;
    support_finder finder;
    job_memory memory;
    uint64_t batch_words;
    domain_store parents, children, batch;
    query_set edges, candidates, level;
} miner;

/* Each level is a chance to move to a GPU. */
static gmine_status prepare_finder(miner *m)
{
    double words = 0;
    for (size_t i = 0; i < m->candidates.row_count; i++) {
        words +=
            vertices_of_label(m->by_label, m->candidates.labels[m->candidates.rows[i].first_label]) / 32.0;
    }
    RETURN_IF_FAILED(job_reconsider(m->job, time_for(words, time_per_domain_word)));
    const gmine_graph *graph = m->job->graph;
    if (!m->memory.block_count) {
        m->finder.lists = m->built.graph;
        RETURN_IF_FAILED(mirror_candidates(&m->memory, m->job->work, &m->finder.lists));
    }
    /* The two arrays of bits take a quarter of what is left. */
    uint64_t bytes_left = min_u64(job_bytes_left(graph), host_bytes_left(graph->context));
    m->batch_words =
        min_u64(ON_GPU(graph) ? GPU_BATCH_WORDS : CPU_BATCH_WORDS, bytes_left / 4 / sizeof(uint32_t[2]));
    return GMINE_OK;
}

static gmine_status keep_frequent(miner *m, bool has_children)
{
    gmine_context *context = m->job->work.context;
    for (size_t row = 0; row < m->batch.patterns.row_count; row++) {
        const query_row *candidate = &m->batch.patterns.rows[row];
        if (candidate->count < m->request->min_support) {
            continue;
        }
        query_graph pattern;
        query_set_get(&m->batch.patterns, row, &pattern);
        RETURN_IF_FAILED(query_set_add(context, &m->level, &pattern, candidate->count));
        if (has_children) {
            uint64_t first = m->children.word_count;
            RETURN_IF_FAILED(domain_store_add(context, &m->children, m->by_label, &pattern));
            memcpy(m->children.bits + first, m->batch.bits + domains_of(&m->batch, row)->first_word,
                   (m->children.word_count - first) * sizeof *m->batch.bits);
        }
    }
    return GMINE_OK;
}

static gmine_status test_candidates(miner *m, bool has_children)
{
    gmine_context *context = m->job->work.context;
    size_t count = m->candidates.row_count;
    RETURN_IF_FAILED(prepare_finder(m));
    for (size_t next = 0; next < count;) {
        size_t first = next;
        domain_store_empty(&m->batch);
        do {
            query_graph pattern;
            query_set_get(&m->candidates, next++, &pattern);
            RETURN_IF_FAILED(domain_store_add(context, &m->batch, m->by_label, &pattern));
        } while (next < count && m->batch.word_count + WORDS_PER_VERTEX * m->batch.patterns.label_count +
                                         WORDS_PER_EDGE * m->batch.patterns.edge_count <
                                     m->batch_words);
        work_unit step = work_step(m->job->work, (double)first, (double)next, (double)count);
        inherit_domains(context, &m->parents, &m->batch);
        RETURN_IF_FAILED(find_supports(&m->finder, &m->batch, step, has_children));
        RETURN_IF_FAILED(keep_frequent(m, has_children));
    }
    return GMINE_OK;
}

gmine_status frequent_by_search(running_job *job, const frequent_request *request,
                                const label_index *by_label)
{
    gmine_context *context = job->graph->context;
    miner m = {.job = job,
               .request = request,
               .by_label = by_label,
               .memory.graph = job->graph,
               .finder = {.graph = job->graph, .min_support = request->min_support}};
    gmine_status status = GMINE_OK;
    bool has_edge_labels = job->graph->edge_labels.count;
    layering layers = {request->directed, !has_edge_labels, has_edge_labels};
    TRY(build_all_candidates(by_label, layers, job->work, &m.built));
    TRY(first_candidates(by_label, &m.built.graph, layers, request->min_support, &m.candidates));
    for (unsigned edges = 1; m.candidates.row_count; edges++) {
        TRY(test_candidates(&m, edges < request->max_edges));
        TRY(report_level(context, request, &m.level, MAX_QUERY_SIZE));
        if (edges == 1) {
            m.edges = m.level;
            m.level = (query_set){0};
        }
        query_set_free(&m.level);
        query_set_free(&m.candidates);
        domain_store_free(&m.parents);
        m.parents = m.children;
        m.children = (domain_store){0};
        TRY(grow_candidates(context, &m.parents, &m.edges, &m.candidates));
    }
done:
    job_memory_free(&m.memory);
    host_candidates_free(&m.built);
    domain_store_free(&m.parents);
    domain_store_free(&m.children);
    domain_store_free(&m.batch);
    query_set_free(&m.edges);
    query_set_free(&m.candidates);
    query_set_free(&m.level);
    return status;
}
