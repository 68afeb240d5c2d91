#include "engine/match/supports.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

enum { BATCH_WORDS = 1 << 22, WORDS_PER_THREAD = 64 };

typedef struct {
    gmine_context *context;
    const label_ordered_csr *graph;
    domain_bits bits;
    const support_search *searches;
    const uint64_t *starts;
    size_t count;
} cpu_searcher;

static gmine_status create(gmine_graph *graph, const label_ordered_csr *ordered, void **searcher,
                           uint64_t *batch_words)
{
    cpu_searcher *created = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, created, 1));
    *created = (cpu_searcher){.context = graph->context, .graph = ordered};
    *searcher = created;
    *batch_words = BATCH_WORDS;
    return GMINE_OK;
}

static void free_searcher(void *searcher)
{
    host_free(((cpu_searcher *)searcher)->bits.found);
    host_free(searcher);
}

static gmine_status start_batch(void *searcher, uint32_t *allowed, uint64_t words)
{
    cpu_searcher *s = searcher;
    host_free(s->bits.found);
    s->bits.allowed = allowed;
    return HOST_ALLOCATE(s->context, s->bits.found, words);
}

static gmine_status worker(task_claim *claim, void *searcher)
{
    const cpu_searcher *s = searcher;
    word_search state = {0};
    for (uint64_t task = 0; next_task(claim, &task);) {
        uint64_t index = segment_of(s->starts, s->count, task);
        word_search_start(&state, &s->searches[index], &s->bits, (uint32_t)(task - s->starts[index]));
        while (word_search_step(&state, s->graph, &s->searches[index], &s->bits) && !tasks_stopped(claim)) {
        }
    }
    return GMINE_OK;
}

static gmine_status search(void *searcher, const support_search *searches, const uint64_t *starts,
                           size_t count)
{
    cpu_searcher *s = searcher;
    s->searches = searches;
    s->starts = starts;
    s->count = count;
    return run_tasks(s->context, "finding frequent patterns", starts[count], WORDS_PER_THREAD, worker, s);
}

static gmine_status count_found(void *searcher, const domain *domains, size_t count, uint32_t *found)
{
    const cpu_searcher *s = searcher;
    for (size_t i = 0; i < count; i++) {
        found[i] = domain_size(s->bits.found, &domains[i]);
    }
    return GMINE_OK;
}

static gmine_status finish_batch(void *searcher)
{
    (void)searcher; /* The search worked in the caller's array. */
    return GMINE_OK;
}

const support_operators cpu_supports = {create, free_searcher, start_batch,
                                        search, count_found,   finish_batch};
