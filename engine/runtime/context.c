#include "engine/runtime/context.h"

#include <omp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/forking.h"
#include "engine/runtime/host_memory.h"
#include "prims/timer.h"

static const double progress_interval = 0.1;

gmine_context *context_create(void)
{
    gmine_context *context = prepare_for_forks() ? calloc(1, sizeof *context) : NULL;
    if (context) {
        context->machine_bytes = host_machine_bytes();
    }
    return context;
}

void context_free(gmine_context *context)
{
    if (context && context->devices && !cuda_is_inherited()) {
        context->close_devices(context->devices);
    }
    free(context ? context->communicator : NULL);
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
#pragma omp critical(gmine_message)
    memcpy(context->error, message, sizeof message);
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
    context->on_message(context->message_user, severity, message);
}

gmine_status context_progress(gmine_context *context, const char *stage, double fraction)
{
    if (context->on_progress && !context_cancelled(context) && seconds_now() >= context->next_progress_time) {
        fraction =
            context->progress_before + fraction * (1 - context->progress_before - context->progress_after);
        if (context->on_progress(context->progress_user, stage, fraction < 1 ? fraction : 1)) {
            context_cancel(context);
        }
        context->next_progress_time = seconds_now() + progress_interval;
    }
    send_heartbeat(context);
    bool late = context->deadline > 0 && seconds_now() > context->deadline;
    return late || context_cancelled(context)
               ? SET_ERROR(context, GMINE_CANCELLED, "cancelled while %s", stage)
               : GMINE_OK;
}

void context_narrow_progress(gmine_context *context, double from, double to)
{
    context->progress_before = from;
    context->progress_after = 1 - to;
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
    context_narrow_progress(context, 0, 1);
    return status;
}

unsigned context_threads(const gmine_context *context)
{
    return context->settings.threads ? context->settings.threads : (unsigned)omp_get_max_threads();
}
