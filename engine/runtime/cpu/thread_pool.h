/* The library's threads: the calling one, and helpers that start when they are first needed.
 *
 * This is not OpenMP, for three reasons. Its runtimes end the process when the system refuses a thread. Their
 * idle threads spin for milliseconds, which only the environment of the whole program can change. And a
 * region waits for every thread of its team, even for one that a busy machine has not yet let begin. */
#pragma once

#include <pthread.h>
#include <sys/types.h>

#include "engine/runtime/context.h"

BEGIN_C_LINKAGE

/* `thread` is below `threads`, and 0 for the calling one. */
typedef void (*thread_body)(void *job, unsigned thread, unsigned threads);

/* Zeroed but for one of the first two. It must stay in its place until it is stopped. */
typedef struct thread_pool {
    gmine_context *context; /* Gives the number of threads, and hears of refused ones. */
    unsigned size;          /* That number, for a pool without a context. */

    int is_busy;   /* Atomic, as are the next three. */
    int seats;     /* Helpers that may still join the work. */
    int unsettled; /* Those seats, and the helpers at work. */
    pid_t process; /* That the helpers are in. */
    bool was_refused;
    bool spins; /* Atomic. */
    thread_body body;
    void *job;
    unsigned threads;
    unsigned helper_count;
    pthread_t helpers[MAX_THREADS - 1];
} thread_pool;

/* Ends the helpers. The pool may be used again. */
void thread_pool_stop(thread_pool *pool);

/* Calls the body on the calling thread, and on up to `wanted` - 1 helpers. Once one call has returned no more
 * are made, so the body must claim its work until none is left. The calling thread is alone if the pool is
 * NULL or in use. While it waits for the helpers, it calls `meanwhile` every millisecond, unless that is
 * NULL.
 */
void run_on_threads(thread_pool *pool, uint64_t wanted, thread_body body, void (*meanwhile)(void *job),
                    void *job);

/* A short loop that cannot be cancelled, in ranges that threads claim. `smallest` is the number of items that
 * is worth a thread. */
void run_ranges(thread_pool *pool, uint64_t count, uint64_t smallest,
                void (*take)(void *job, uint64_t first, uint64_t end), void *job);

/* The same for large items, one at a time. */
void run_items(thread_pool *pool, uint64_t count, bool is_worth_threads,
               void (*take)(void *job, uint64_t item), void *job);

END_C_LINKAGE
