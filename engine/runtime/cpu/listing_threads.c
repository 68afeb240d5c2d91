#include "engine/runtime/cpu/listing_threads.h"

#include <sched.h>

#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

enum { YIELDS_BEFORE_SLEEPING = 200 };

/* Rare rows are not held back for longer than this. */
static const double longest_delay = 0.05;

typedef struct listing_job {
    gmine_context *context;
    const listing_tasks *tasks;
    result_sink sink;
    gmine_status status; /* The sink's. Atomic, as are the rest. */
    row_buffer *posted;
    unsigned searchers;
} listing_job;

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

static bool exchange(row_buffer *buffer, bool empties_buffer)
{
    if (empties_buffer && buffer->count) {
        (buffer->claim->reports ? deliver(buffer) : post(buffer));
        buffer->count = 0;
        buffer->due_time = seconds_now() + longest_delay;
    }
    if (buffer->claim->reports) {
        deliver_posted(buffer->job);
    }
    return __atomic_load_n(&buffer->job->status, __ATOMIC_SEQ_CST) != GMINE_OK;
}

bool row_buffer_empty(row_buffer *buffer)
{
    return exchange(buffer, true);
}

bool row_buffer_poll(row_buffer *buffer)
{
    return exchange(buffer, seconds_now() >= buffer->due_time);
}

static gmine_status search_roots(task_claim *claim, listing_job *job)
{
    row_buffer buffer = {.job = job, .claim = claim};
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(job->context, buffer.rows, job->tasks->buffer_words));
    TRY(job->tasks->search(&buffer, job->tasks->state));
    (void)row_buffer_empty(&buffer);
done:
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

gmine_status run_listing(work_unit work, const listing_tasks *tasks, result_sink sink)
{
    listing_job job = {.context = work.context, .tasks = tasks, .sink = sink, .searchers = 1};
    RETURN_IF_FAILED(
        run_tasks(work, "listing", tasks->task_count, tasks->tasks_per_thread, listing_worker, &job));
    return job.status;
}
