/* Refuses a NULL argument of a public function. */
#pragma once

#include "engine/runtime/context.h"

#define REQUIRE(context, argument)                                                                           \
    do {                                                                                                     \
        if (!(context)) {                                                                                    \
            return GMINE_ERROR_ARGUMENT;                                                                     \
        }                                                                                                    \
        if (!(argument)) {                                                                                   \
            return SET_ERROR(context, GMINE_ERROR_ARGUMENT, "the argument `" #argument "` is NULL");         \
        }                                                                                                    \
    } while (0)

/* An out-parameter is cleared before anything can fail. */
#define CLEAR_OUT(pointer) ((pointer) ? (void)(*(pointer) = NULL) : (void)0)

/* Work too short to report progress must still honour a request made before it began. */
static inline gmine_status refuse_if_cancelled(gmine_context *context)
{
    return context_cancelled(context) ? SET_ERROR(context, GMINE_CANCELLED, "cancelled before starting")
                                      : GMINE_OK;
}
