/* Listing by a plan. Every thread searches, but only the calling one may hand rows to the sink, so the others
 * post their full buffers and wait until it has taken them. */
#include <sched.h>
#include <string.h>

#include "engine/match/cpu/backtracking.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum { BUFFER_ROWS = 2048, ROOTS_PER_THREAD = 8, YIELDS_BEFORE_SLEEPING = 200 };

/* Rare matches are not held back for longer than this. */
static const double longest_delay = 0.05;

typedef struct row_buffer row_buffer;

typedef struct {
    gmine_context *context;
    const match_plan *plan;
    result_sink sink;
    plan_inputs in;
    gmine_status status; /* The sink's. Atomic, as are the rest. */
    row_buffer *posted;
    unsigned searchers;
} listing_job;

struct row_buffer {
    listing_job *job;
    uint32_t *rows;
    uint64_t count;
    double due_time;
};

static void pause_briefly(unsigned *waits)
{
    if (++*waits < YIELDS_BEFORE_SLEEPING) {
        sched_yield();
    } else {
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
    }
}

/* This and the next only on the calling thread. */
static void deliver(const row_buffer *buffer)
{
    listing_job *job = buffer->job;
    if (job->status == GMINE_OK) {
        __atomic_store_n(&job->status,
                         job->sink.take_embeddings(job->sink.state, buffer->rows, buffer->count),
                         __ATOMIC_SEQ_CST);
    }
}

static bool deliver_posted(listing_job *job)
{
    const row_buffer *posted = __atomic_load_n(&job->posted, __ATOMIC_SEQ_CST);
    if (posted) {
        deliver(posted);
        __atomic_store_n(&job->posted, NULL, __ATOMIC_SEQ_CST);
    }
    return posted;
}

static void post(row_buffer *buffer)
{
    row_buffer **place = &buffer->job->posted;
    unsigned waits = 0;
    for (row_buffer *none = NULL;
         !__atomic_compare_exchange_n(place, &none, buffer, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
         none = NULL) {
        pause_briefly(&waits);
    }
    while (__atomic_load_n(place, __ATOMIC_SEQ_CST) == buffer) {
        pause_briefly(&waits);
    }
}

static void exchange(backtracker *search, bool empties_buffer)
{
    row_buffer *buffer = search->sink;
    if (empties_buffer && buffer->count) {
        (search->claim->reports ? deliver(buffer) : post(buffer));
        buffer->count = 0;
        buffer->due_time = seconds_now() + longest_delay;
    }
    if (search->claim->reports) {
        deliver_posted(buffer->job);
    }
    search->stopped |= __atomic_load_n(&buffer->job->status, __ATOMIC_SEQ_CST) != GMINE_OK;
}

static void on_poll(backtracker *search)
{
    exchange(search, seconds_now() >= ((row_buffer *)search->sink)->due_time);
}

static void on_match(backtracker *search)
{
    row_buffer *buffer = search->sink;
    size_t width = buffer->job->plan->step_count;
    memcpy(buffer->rows + buffer->count * width, search->cells, width * sizeof *buffer->rows);
    if (++buffer->count == min_u64(BUFFER_ROWS, buffer->job->sink.embeddings_wanted)) {
        exchange(search, true);
    }
}

static gmine_status search_roots(task_claim *claim, listing_job *job)
{
    backtracker search = {0};
    row_buffer buffer = {.job = job};
    gmine_status status = GMINE_OK;
    TRY(backtracker_start(job->context, &job->in, claim, &search));
    TRY(HOST_ALLOCATE(job->context, buffer.rows, (uint64_t)BUFFER_ROWS * job->plan->step_count));
    search.on_match = on_match;
    search.on_poll = on_poll;
    search.sink = &buffer;
    for (uint64_t root = 0; !search.stopped && next_task(claim, &root);) {
        search_from_root(&search, job->plan, (uint32_t)root);
    }
    exchange(&search, true);
done:
    host_free(search.match.stored);
    host_free(buffer.rows);
    return status;
}

/* A thread that comes after the calling one has left must not search, or nobody would take its rows. */
static bool join_search(listing_job *job)
{
    unsigned searchers = __atomic_load_n(&job->searchers, __ATOMIC_SEQ_CST);
    while (searchers && !__atomic_compare_exchange_n(&job->searchers, &searchers, searchers + 1, false,
                                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST)) {
    }
    return searchers;
}

static gmine_status listing_worker(task_claim *claim, void *shared)
{
    listing_job *job = shared;
    if (!claim->reports && !join_search(job)) {
        return GMINE_OK;
    }
    gmine_status status = search_roots(claim, job);
    if (claim->reports && status != GMINE_OK) {
        __atomic_store_n(&job->status, status, __ATOMIC_SEQ_CST);
    }
    __atomic_sub_fetch(&job->searchers, 1, __ATOMIC_SEQ_CST);
    for (unsigned waits = 0; claim->reports && __atomic_load_n(&job->searchers, __ATOMIC_SEQ_CST);) {
        (void)poll_tasks(claim);
        if (deliver_posted(job)) {
            waits = 0;
        }
        pause_briefly(&waits);
    }
    return status;
}

gmine_status cpu_list_matches(const gmine_graph *graph, const plan_batch *batch, work_unit work,
                              result_sink sink)
{
    listing_job job = {.context = graph->context, .plan = batch->plans, .sink = sink, .searchers = 1};
    gmine_status status = GMINE_OK;
    TRY(plan_inputs_prepare(graph, batch, work, &job.in));
    TRY(run_tasks(work, "listing", graph->facts.vertex_count, ROOTS_PER_THREAD, listing_worker, &job));
    status = job.status;
done:
    host_free(job.in.hubs.bits);
    return status;
}
