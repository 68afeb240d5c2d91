/* The last step of expansion: counts every candidate under its pattern, and writes none. */
#include "engine/expand/cpu/embedding_table.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"

enum { CANDIDATES_PER_TASK = 2048, TASKS_PER_THREAD = 4, CACHE_BITS = 12, PENDING_COUNTS = 1024 };

typedef struct {
    const cpu_table *table;
    unsigned level;
    const expansion_step *step;
    const pattern_coding *coding;
    signed_tally *tally;
} aggregation;

/* One thread's counts. Codes are summed in a cache; what leaves it waits to be added to the tally in bulk. */
typedef struct {
    const aggregation *job;
    gmine_status status;
    struct {
        uint64_t code;
        int64_t count;
    } cache[1 << CACHE_BITS];
    raw_count pending[PENDING_COUNTS];
    size_t pending_count;
} counter;

static void flush_pending(counter *counts)
{
    if (counts->status == GMINE_OK) {
        counts->status = signed_tally_add(counts->job->table->graph->context, counts->job->tally,
                                          counts->pending, counts->pending_count);
    }
    counts->pending_count = 0;
}

static void add_pattern(counter *counts, pattern_id pattern, int64_t amount)
{
    counts->pending[counts->pending_count++] = (raw_count){pattern, amount};
    if (counts->pending_count == PENDING_COUNTS) {
        flush_pending(counts);
    }
}

static void evict(counter *counts, size_t slot)
{
    if (counts->cache[slot].count) {
        add_pattern(counts, pattern_of_code(counts->job->coding, counts->cache[slot].code),
                    counts->cache[slot].count);
        counts->cache[slot].count = 0;
    }
}

static inline void add(counter *counts, const embedding *e, uint64_t labels, extension grown, uint32_t vertex,
                       int64_t amount)
{
    const pattern_coding *coding = counts->job->coding;
    const csr_view *graph = host_csr(counts->job->table->graph);
    if (!coding->fits_a_word) {
        add_pattern(counts, labelled_pattern(graph, e, grown.shape, vertex), amount);
        return;
    }
    uint64_t code = pattern_code(coding, graph, labels, grown.shape, grown.position, vertex);
    size_t slot = code * 0x9e3779b97f4a7c15U >> (64 - CACHE_BITS);
    if (counts->cache[slot].code != code) {
        evict(counts, slot);
        counts->cache[slot].code = code;
    }
    counts->cache[slot].count += amount;
}

/* The row's candidates from `skipped` on, but no more than `left`. */
static void count_row(counter *counts, uint64_t row, uint64_t skipped, uint64_t left)
{
    const aggregation *job = counts->job;
    const csr_view *graph = host_csr(job->table->graph);
    embedded_vertex at[MAX_PATTERN_SIZE] = {0};
    embedding e = {.at = at};
    embedding_prepare(&e, graph, &job->table->view, job->level, row, job->step);
    uint64_t labels = label_code(job->coding, graph, &e);
    int64_t free_count = 0;
    if (has_free_candidate(job->step) && skipped) {
        skipped--;
    } else if (has_free_candidate(job->step)) {
        free_count = unread_count(&e);
        left--;
    }
    for (unsigned from = 0; from < e.size; from++) {
        uint64_t first = min_u64(skipped, at[from].count);
        uint64_t count = min_u64(left, at[from].count - first);
        skipped -= first;
        left -= count;
        for (uint64_t place = at[from].list + at[from].first + first; count; count--, place++) {
            extension grown = extend(&e, graph, job->step, from, graph->neighbours[place], place, 0);
            free_count -= grown.taken_from_unread;
            if (grown.valid) {
                add(counts, &e, labels, grown, graph->neighbours[place], 1);
            }
        }
    }
    if (free_count) {
        add(counts, &e, labels, (extension){.shape = free_shape(&e)}, at[0].vertex, free_count);
    }
}

static gmine_status worker(task_claim *claim, void *shared)
{
    const aggregation *job = shared;
    const table_level *rows = &job->table->levels[job->level];
    counter *counts = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(job->table->graph->context, counts, 1));
    counts->job = job;
    for (uint64_t task = 0; counts->status == GMINE_OK && next_task(claim, &task);) {
        uint64_t candidate = task * CANDIDATES_PER_TASK;
        uint64_t end = min_u64(candidate + CANDIDATES_PER_TASK, rows->starts[rows->row_count]);
        for (uint64_t row = segment_of(rows->starts, rows->row_count, candidate); candidate < end; row++) {
            if (rows->starts[row + 1] > candidate) {
                count_row(counts, row, candidate - rows->starts[row], end - candidate);
                candidate = rows->starts[row + 1];
            }
        }
    }
    for (size_t slot = 0; slot < ARRAY_LENGTH(counts->cache); slot++) {
        evict(counts, slot);
    }
    flush_pending(counts);
    gmine_status status = counts->status;
    host_free(counts);
    return status;
}

gmine_status cpu_aggregate(void *table, unsigned level, const expansion_step *step,
                           const pattern_coding *coding, signed_tally *tally)
{
    aggregation job = {table, level, step, coding, tally};
    const table_level *rows = &job.table->levels[level];
    return run_tasks(*job.table->work, "expanding",
                     divide_up(rows->starts[rows->row_count], CANDIDATES_PER_TASK), TASKS_PER_THREAD, worker,
                     &job);
}
