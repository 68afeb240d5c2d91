/* The life of a context, its callbacks, and the words for versions and statuses. */
#include "api/arguments.h"
#include "engine/runtime/cluster/communicator.h"
#include "prims/timer.h"

const char *gmine_version(void)
{
    return GMINE_VERSION;
}

const char *gmine_status_text(gmine_status status)
{
    static const char *const texts[] = {
        [GMINE_OK] = "success",
        [GMINE_ERROR_ARGUMENT] = "wrong argument, option or setting",
        [GMINE_ERROR_INPUT] = "unreadable or malformed input",
        [GMINE_ERROR_MEMORY] = "out of memory",
        [GMINE_ERROR_DEVICE] = "the GPU cannot be used",
        [GMINE_ERROR_OUTPUT] = "a write failed",
        [GMINE_ERROR_OVERFLOW] = "a count is too large",
        [GMINE_CANCELLED] = "cancelled",
    };
    return (size_t)status < ARRAY_LENGTH(texts) ? texts[status] : "unknown status";
}

gmine_status gmine_context_create(gmine_context **context)
{
    if (!context) {
        return GMINE_ERROR_ARGUMENT;
    }
    *context = context_create();
    return *context ? GMINE_OK : GMINE_ERROR_MEMORY;
}

void gmine_context_free(gmine_context *context)
{
    context_free(context);
}

const char *gmine_context_error(const gmine_context *context)
{
    return context ? context->error
                   : "there is no context: it was not created, or there was no memory for it";
}

void gmine_context_on_message(gmine_context *context, gmine_message_callback callback, void *user)
{
    if (context) {
        context->on_message = callback;
        context->message_user = user;
    }
}

void gmine_context_on_progress(gmine_context *context, gmine_progress_callback callback, void *user)
{
    if (context) {
        context->on_progress = callback;
        context->progress_user = user;
    }
}

double gmine_context_seconds_left(const gmine_context *context)
{
    return context ? forecast_seconds_left(&context->forecast, seconds_now()) : -1;
}

void gmine_context_cancel(gmine_context *context)
{
    if (context) {
        context_cancel(context);
    }
}

gmine_status gmine_context_join_team(gmine_context *context, unsigned rank, unsigned size,
                                     gmine_sum_callback sum, gmine_gather_callback gather, void *user)
{
    if (context && (rank >= size || size > INT32_MAX)) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "there is no rank %u in a team of %u", rank, size);
    }
    if (size != 1) {
        REQUIRE(context, sum);
        REQUIRE(context, gather);
    }
    return context ? communicator_join(context, (partition){rank, size}, sum, gather, user)
                   : GMINE_ERROR_ARGUMENT;
}
