#include "destination.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console.h"

enum { MAX_LINKS = 40 };

static const char *shown_name = "standard output";
static char final_path[PATH_MAX];
static char partial_path[PATH_MAX];
static volatile sig_atomic_t has_partial_file;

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

/* The N of /dev/fd/N or /proc/self/fd/N, where /dev/stdout leads; otherwise -1. */
static int descriptor_named(const char *path)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
        size_t length = strlen(folders[i]);
        if (!strncmp(path, folders[i], length)) {
            char *rest = NULL;
            long number = strtol(path + length, &rest, 10);
            return rest > path + length && !*rest && number <= INT_MAX ? (int)number : -1;
        }
    }
    return -1;
}

/* The path of `name` as seen from the folder of `sibling`. The helpers from here on fail with errno set. */
static bool path_beside(const char *sibling, const char *name, char path[PATH_MAX])
{
    const char *slash = strrchr(sibling, '/');
    int folder_length = slash && *name != '/' ? (int)(slash + 1 - sibling) : 0;
    char joined[PATH_MAX];
    if (snprintf(joined, PATH_MAX, "%.*s%s", folder_length, sibling, name) >= PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path, joined, strlen(joined) + 1);
    return true;
}

/* Renaming onto a link would replace the link. realpath() cannot follow one whose target is yet to be made.
 */
static bool follow_links(const char *path)
{
    char target[PATH_MAX];
    final_path[0] = '\0';
    for (int links = 0; links < MAX_LINKS; links++) {
        if (!path_beside(final_path, path, final_path)) {
            return false;
        }
        ssize_t length = descriptor_named(final_path) < 0 ? readlink(final_path, target, PATH_MAX - 1) : -1;
        if (length < 0) {
            return true;
        }
        target[length] = '\0';
        path = target;
    }
    errno = ELOOP;
    return false;
}

static int open_partial_file(mode_t mode)
{
    if (!path_beside(final_path, ".gmine-XXXXXX", partial_path)) {
        return -1;
    }
    /* Set first, so that a signal cannot come between making the file and knowing of it. */
    has_partial_file = true;
    int descriptor = mkostemp(partial_path, O_CLOEXEC);
    has_partial_file = descriptor >= 0;
    if (descriptor >= 0) {
        (void)fchmod(descriptor, mode);
    }
    return descriptor;
}

static int open_descriptor(const char *path)
{
    if (!follow_links(path)) {
        return -1;
    }
    int inherited = descriptor_named(final_path);
    if (inherited >= 0) {
        return dup(inherited);
    }
    struct stat existing;
    if (stat(path, &existing)) {
        if (errno != ENOENT || !*path) {
            return -1;
        }
        mode_t mask = umask(0);
        umask(mask);
        return open_partial_file(0666 & ~mask);
    }
    if (!S_ISREG(existing.st_mode)) {
        return open(path, O_WRONLY | O_CLOEXEC);
    }
    return access(path, W_OK) ? -1 : open_partial_file(existing.st_mode & 0777);
}

static bool same_regular_file(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return !stat(a, &first) && !stat(b, &second) && S_ISREG(first.st_mode) && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

int destination_open(const char *path, const char *input, FILE **stream)
{
    if (!path || !strcmp(path, "-")) {
        *stream = stdout;
        return 0;
    }
    if (input && same_regular_file(path, input)) {
        return FAIL(EXIT_USAGE, "writing to %s would overwrite the graph", path);
    }
    shown_name = path;
    int descriptor = open_descriptor(path);
    /* If standard error was closed, the file has taken its number and would receive the notes. */
    if (descriptor == STDERR_FILENO) {
        descriptor = dup(STDERR_FILENO);
        close(STDERR_FILENO);
    }
    *stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    return *stream ? 0 : destination_failed(errno);
}

int destination_sync(FILE *stream)
{
    return has_partial_file && (fflush(stream) || fsync(fileno(stream))) ? destination_failed(errno) : 0;
}

int destination_commit(FILE *stream)
{
    bool failed_before = ferror(stream);
    if (fclose(stream) || failed_before || (has_partial_file && rename(partial_path, final_path))) {
        return destination_failed(errno);
    }
    has_partial_file = false;
    return 0;
}

void destination_discard(void)
{
    if (has_partial_file) {
        (void)unlink(partial_path);
        has_partial_file = false;
    }
}
