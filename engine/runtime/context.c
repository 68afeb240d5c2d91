#include "engine/runtime/context.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/forking.h"
#include "prims/integers.h"
#include "prims/safe_text.h"
#include "prims/timer.h"

static const double progress_interval = 0.1;

gmine_context *context_create(void)
{
    gmine_context *context = prepare_for_forks() ? calloc(1, sizeof *context) : NULL;
    thread_pool *pool = context ? calloc(1, sizeof *pool) : NULL;
    if (!pool) {
        free(context);
        return NULL;
    }
    context->limits = read_host_limits("");
    context->pool = pool;
    pool->context = context;
    return context;
}

void context_free(gmine_context *context)
{
    if (!context) {
        return;
    }
    if (context->devices && !cuda_is_inherited()) {
        context->close_devices(context->devices);
    }
    thread_pool_stop(context->pool);
    free(context->pool);
    free(context->communicator);
    free(context);
}

void context_set_message(gmine_context *context, const char *format, ...)
{
    /* Formatted aside, since the old message may be one of the arguments. */
    char message[MESSAGE_SIZE] = "";
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    disarm_controls(message);
    pthread_mutex_lock(&context->error_lock);
    memcpy(context->error, message, sizeof message);
    pthread_mutex_unlock(&context->error_lock);
}

void context_tell(gmine_context *context, gmine_severity severity, const char *format, ...)
{
    if (!context->on_message) {
        return;
    }
    char message[MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    disarm_controls(message);
    context->on_message(context->message_user, severity, message);
}

gmine_status context_progress(gmine_context *context, const char *stage, double fraction)
{
    if (context->on_progress && !context_cancelled(context) && seconds_now() >= context->next_progress_time) {

        if (context->on_progress(context->progress_user, stage, fraction < 1 ? fraction : 1)) {
            context_cancel(context);
        }
        context->next_progress_time = seconds_now() + progress_interval;
    }
    if (context->late_advice && seconds_now() > context->late_time) {
        context_tell(context, GMINE_NOTE, "this job is taking long; %s", context->late_advice);
        context->late_advice = NULL;
    }
    if (context->heartbeat) {
        context->heartbeat(context);
    }
    return context_cancelled(context) ? SET_ERROR(context, GMINE_CANCELLED, "cancelled while %s", stage)
                                      : GMINE_OK;
}

void context_cancel(gmine_context *context)
{
    __atomic_store_n(&context->cancel_requested, 1, __ATOMIC_RELAXED);
}

gmine_status context_end_call(gmine_context *context, gmine_status status)
{
    if (status == GMINE_CANCELLED) {
        __atomic_store_n(&context->cancel_requested, 0, __ATOMIC_RELAXED);
    }
    context->next_progress_time = 0;
    context->forecast = (time_forecast){0};
    context->late_advice = NULL;
    context->pool->was_refused = false; /* The next call asks for its threads again. */
    return status;
}

unsigned context_threads(const gmine_context *context)
{
    return context->settings.threads ? context->settings.threads : context->limits.threads;
}
