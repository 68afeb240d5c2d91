/* libgmine: exact graph pattern mining on a GPU or on all CPU cores.
 *
 * A context holds settings and the last error, a graph belongs to a context, and every job returns
 * a table. Use a context and its graphs from one thread at a time; separate contexts are
 * independent. The library never prints or exits.
 *
 * Options are NULL-terminated lists named like the command's flags, such as
 * {"directed", "columns=3,1", NULL}, or NULL for none. Out-parameters are NULL after a failure. */
#ifndef GMINE_GMINE_H
#define GMINE_GMINE_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#define GMINE_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef enum gmine_status {
    GMINE_OK = 0,
    GMINE_ERROR_ARGUMENT = 1, /**< A wrong argument, option or setting. */
    GMINE_ERROR_INPUT = 2,    /**< A file is missing, unreadable or malformed. */
    GMINE_ERROR_MEMORY = 3,   /**< Memory or a budget ran out; the message gives the bytes needed. */
    GMINE_ERROR_DEVICE = 4,   /**< The GPU asked for is absent or unsupported, or it failed. */
    GMINE_ERROR_OUTPUT = 5,   /**< A write failed. */
    GMINE_ERROR_OVERFLOW = 6, /**< A count does not fit the width asked for. */
    GMINE_CANCELLED = 7       /**< Stopped on request. The context and its graphs stay usable. */
} gmine_status;

typedef struct gmine_context gmine_context;
typedef struct gmine_graph gmine_graph;
typedef struct gmine_table gmine_table;

typedef enum gmine_severity { GMINE_NOTE = 0, GMINE_WARNING = 1 } gmine_severity;

/** Receives one line of text with no newline, on the thread that called the library. */
typedef void (*gmine_message_callback)(void *user, gmine_severity severity, const char *message);

/**
 * Called about ten times a second during long work, on the thread that called the library.
 * `fraction` runs from 0 to 1 within each stage. Return nonzero to cancel.
 */
typedef int (*gmine_progress_callback)(void *user, const char *stage, double fraction);

#ifdef __cplusplus
}
#endif

#endif
