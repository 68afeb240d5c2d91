/* What every layer shares: settings, the last error, messages, progress and cancelling. */
#pragma once

#include <pthread.h>

#include "engine/runtime/forecast.h"
#include "engine/runtime/host_limits.h"
#include "engine/runtime/settings.h"
#include "gmine/gmine.h"

BEGIN_C_LINKAGE

enum { MESSAGE_SIZE = 1024 };

struct gmine_context {
    context_settings settings;
    char error[MESSAGE_SIZE];
    pthread_mutex_t error_lock;
    host_limits limits;
    struct thread_pool *pool;

    gmine_message_callback on_message;
    void *message_user;
    gmine_progress_callback on_progress;
    void *progress_user;
    double next_progress_time;
    time_forecast forecast;
    const char *late_advice; /* Told if a job that was not announced is still running at `late_time`. */
    double late_time;
    double job_epoch; /* When the present job would have begun, had it loaded and built its graph itself. 0
                         before the first. */
    double expected_seconds; /* Of all forecasts so far. */
    int cancel_requested;    /* Atomic: a signal handler or another thread may set it. */

    uint64_t host_bytes; /* Atomic, as are the next two. */
    uint64_t peak_host_bytes;
    uint64_t failing_allocation; /* Tests set it to N to make the Nth allocation from now fail. */
    uint64_t forced_parts;       /* Tests set it to N to stream any graph, in N parts. */
    uint64_t forced_hubs;        /* Tests set it to N for N hubs, and conditioning wherever it applies. */
    bool forces_closed_forms;    /* Tests set it for those instead, and otherwise tuned plans in slices. */

    /* NULL when alone. Only the cluster layer understands it, and has every report of progress call this. */
    struct communicator *communicator;
    void (*heartbeat)(gmine_context *context);

    /* The GPUs that have been started, which only the CUDA back end understands. */
    struct cuda_device *devices;
    void (*close_devices)(struct cuda_device *devices);
    bool has_passed_over_gpu; /* `auto` says why only the first time. */
    uint64_t bus_bytes;       /* Copied to them and from them, so far. */
};

/* For functions with a `status` variable and one exit, `done`, that frees what they own. */
#define TRY(call)                                                                                            \
    do {                                                                                                     \
        status = (call);                                                                                     \
        if (status != GMINE_OK) {                                                                            \
            goto done;                                                                                       \
        }                                                                                                    \
    } while (0)

/* For functions that own nothing, or whose destructors free it. */
#define RETURN_IF_FAILED(call)                                                                               \
    do {                                                                                                     \
        gmine_status failure = (call);                                                                       \
        if (failure != GMINE_OK) {                                                                           \
            return failure;                                                                                  \
        }                                                                                                    \
    } while (0)

/* Records the message and yields the status. A macro, so that analysers see that it is never GMINE_OK. */
#define SET_ERROR(context, status, ...) (context_set_message(context, __VA_ARGS__), (status))

/* NULL if there is no memory for it. */
gmine_context *context_create(void);
void context_free(gmine_context *context);

/* Safe from worker threads; the last message stands. */
void context_set_message(gmine_context *context, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Only from the thread that called the library. */
void context_tell(gmine_context *context, gmine_severity severity, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Calls the user's callback if it is due. Returns GMINE_CANCELLED once a stop has been asked for, until
 * context_end_call(). Only from the thread that called the library. */
gmine_status context_progress(gmine_context *context, const char *stage, double fraction);

/* Safe from any thread and from a signal handler. */
void context_cancel(gmine_context *context);

static inline bool context_cancelled(const gmine_context *context)
{
    return __atomic_load_n(&context->cancel_requested, __ATOMIC_RELAXED) != 0;
}

/* Public functions return through this, so that one request cancels one call. */
gmine_status context_end_call(gmine_context *context, gmine_status status);

/* The setting, with `auto` resolved. */
unsigned context_threads(const gmine_context *context);

END_C_LINKAGE
