/* Frequent patterns level by level, with no embedding stored. Memory holds one bit for each vertex that may
 * play each vertex of the last level's frequent patterns, and of one batch of candidates. */
#include <string.h>

#include "engine/graph/job_memory.h"
#include "engine/jobs/frequent/frequent.h"
#include "engine/jobs/frequent/frequent_growth.h"
#include "engine/jobs/frequent/support_batch.h"
#include "engine/runtime/host_memory.h"

/* What a pattern takes beside its bits, on the back end. */
enum { WORDS_PER_PATTERN = 96 };

enum { CPU_BATCH_WORDS = 1 << 22, GPU_BATCH_WORDS = 1 << 25 };

typedef struct {
    running_job *job;
    const frequent_request *request;
    const label_index *by_label;
    support_finder finder;
    job_memory memory;
    uint64_t batch_words;
    domain_store parents, children, batch;
    pattern_tally edges, candidates, level;
} miner;

/* Each level is a chance to move to a GPU. */
static gmine_status prepare_finder(miner *m)
{
    double words = 0;
    for (size_t i = 0; i < m->candidates.row_count; i++) {
        words += vertices_of_label(m->by_label, m->candidates.rows[i].pattern.labels[0]) / 32.0;
    }
    RETURN_IF_FAILED(job_reconsider(m->job, time_for(words, time_per_domain_word)));
    const gmine_graph *graph = m->job->graph;
    if (!m->memory.block_count) {
        label_ordered_csr *lists = &m->finder.lists;
        *lists = m->by_label->graph;
        RETURN_IF_FAILED(job_memory_mirror(
            &m->memory, m->job->work, JOB_ARRAY(lists->offsets, (uint64_t)lists->vertex_count + 1), false));
        RETURN_IF_FAILED(job_memory_mirror(&m->memory, m->job->work,
                                           JOB_ARRAY(lists->neighbours, 2 * lists->edge_count), true));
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
        const pattern_count *candidate = &m->batch.patterns.rows[row];
        if (candidate->count < m->request->min_support) {
            continue;
        }
        RETURN_IF_FAILED(tally_add(context, &m->level, &candidate->pattern, candidate->count));
        if (has_children) {
            uint64_t first = m->children.word_count;
            RETURN_IF_FAILED(domain_store_add(context, &m->children, m->by_label, &candidate->pattern));
            memcpy(m->children.bits + first, m->batch.bits + m->batch.domains[row].of[0].first_word,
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
            RETURN_IF_FAILED(
                domain_store_add(context, &m->batch, m->by_label, &m->candidates.rows[next++].pattern));
        } while (next < count &&
                 m->batch.word_count + WORDS_PER_PATTERN * m->batch.patterns.row_count < m->batch_words);
        work_unit step = work_step(m->job->work, (double)first, (double)next, (double)count);
        inherit_domains(context, &m->parents, &m->batch);
        RETURN_IF_FAILED(find_supports(&m->finder, &m->batch, step, has_children));
        RETURN_IF_FAILED(keep_frequent(m, has_children));
    }
    tally_sort(&m->level);
    return GMINE_OK;
}

gmine_status frequent_by_search(running_job *job, const frequent_request *request, label_index *by_label)
{
    gmine_context *context = job->graph->context;
    miner m = {.job = job,
               .request = request,
               .by_label = by_label,
               .memory.graph = job->graph,
               .finder = {.graph = job->graph, .min_support = request->min_support}};
    gmine_status status = GMINE_OK;
    TRY(label_index_add_lists(job->graph, job->work, by_label));
    TRY(first_candidates(context, by_label, request->min_support, &m.candidates));
    for (unsigned edges = 1; m.candidates.row_count; edges++) {
        TRY(test_candidates(&m, edges < request->max_edges));
        TRY(request->on_level(request->user, &m.level));
        TRY(edges == 1 ? tally_add_all(context, &m.edges, &m.level) : GMINE_OK);
        tally_free(&m.level);
        tally_free(&m.candidates);
        domain_store_free(&m.parents);
        m.parents = m.children;
        m.children = (domain_store){0};
        TRY(grow_candidates(context, &m.parents, &m.edges, &m.candidates));
    }
done:
    job_memory_free(&m.memory);
    domain_store_free(&m.parents);
    domain_store_free(&m.children);
    domain_store_free(&m.batch);
    tally_free(&m.edges);
    tally_free(&m.candidates);
    tally_free(&m.level);
    return status;
}
