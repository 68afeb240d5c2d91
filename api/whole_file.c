#include "whole_file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char final_path[PATH_MAX];
    char partial_path[PATH_MAX + 32]; /* Empty if there is no such file. */
} file_names;

/* mkstemp() would ignore the umask, which a library cannot read without changing it. */
static FILE *open_partial_file(file_names *names)
{
    const char *slash = strrchr(names->final_path, '/');
    int folder_length = slash ? (int)(slash + 1 - names->final_path) : 0;
    FILE *stream = NULL;
    unsigned attempt = 0;
    do {
        (void)snprintf(names->partial_path, sizeof names->partial_path, "%.*s.gmine-%d-%u", folder_length,
                       names->final_path, getpid(), attempt++);
        stream = fopen(names->partial_path, "wxe");
    } while (!stream && errno == EEXIST);
    if (!stream) {
        names->partial_path[0] = '\0';
    }
    return stream;
}

static FILE *open_file(const char *path, file_names *names)
{
    struct stat old;
    if (stat(path, &old)) {
        (void)snprintf(names->final_path, PATH_MAX, "%s", path);
        return errno == ENOENT && *path ? open_partial_file(names) : NULL;
    }
    if (!S_ISREG(old.st_mode)) {
        return fopen(path, "we");
    }
    FILE *stream = !access(path, W_OK) && realpath(path, names->final_path) ? open_partial_file(names) : NULL;
    if (stream) {
        (void)fchmod(fileno(stream), old.st_mode & 0777);
    }
    return stream;
}

gmine_status write_whole_file(gmine_context *context, const char *path, file_filler fill, void *state)
{
    file_names names = {"", ""};
    FILE *stream = open_file(path, &names);
    bool renames = names.partial_path[0];
    gmine_status status = stream ? fill(stream, state) : GMINE_ERROR_OUTPUT;
    if (!status && (fflush(stream) || (renames && fsync(fileno(stream))))) {
        status = GMINE_ERROR_OUTPUT;
    }
    int cause = errno;
    bool closed = !stream || !fclose(stream);
    if (!status && (!closed || (renames && rename(names.partial_path, names.final_path)))) {
        status = GMINE_ERROR_OUTPUT;
        cause = errno;
    }
    if (status && renames) {
        (void)unlink(names.partial_path);
    }
    if (status == GMINE_ERROR_OUTPUT) {
        char reason[128];
        context_set_message(context, "cannot write %.800s: %s", path,
                            strerror_r(cause, reason, sizeof reason));
    }
    return status;
}
