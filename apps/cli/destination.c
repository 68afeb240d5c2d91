#include "destination.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "console.h"
#include "prims/atomic_file.h"

static const char *shown_name = "standard output";
static atomic_file output;

int destination_failed(int cause)
{
    char text[128];
    if (cause == EOVERFLOW) {
        say("cannot write to %s: a count passes the 64 bits of an npy cell; use --format tsv", shown_name);
        return EXIT_FAILURE;
    }
    say("cannot write to %s: %s", shown_name,
        cause == EPIPE ? "the pipe was closed by its reader" : strerror_r(cause, text, sizeof text));
    bool wrong_path = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == EACCES ||
                      cause == EPERM || cause == EROFS || cause == ELOOP || cause == ENAMETOOLONG;
    return wrong_path ? EXIT_USAGE : EXIT_RESOURCE;
}

int destination_open(const char *path, FILE **stream)
{
    if (!path || !strcmp(path, "-")) {
        *stream = stdout;
        return 0;
    }
    shown_name = path;
    bool opened = atomic_file_open(&output, path);
    *stream = output.stream;
    return opened ? 0 : destination_failed(errno);
}

int destination_sync(void)
{
    return atomic_file_sync(&output) ? 0 : destination_failed(errno);
}

int destination_commit(void)
{
    output.stream = output.stream ? output.stream : stdout;
    return atomic_file_commit(&output) ? 0 : destination_failed(errno);
}

void destination_discard(void)
{
    atomic_file_discard(&output);
}
