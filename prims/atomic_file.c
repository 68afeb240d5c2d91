#include "whole_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

typedef struct {
    mode_t old_mode;                  /* 0 if there is no older file. */
    char final_path[PATH_MAX];        /* Empty for what is written in place. */
    char partial_path[PATH_MAX + 32]; /* Empty if there is no such file. */
} file_names;

static int folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

/* Renaming onto a link would replace the link, and realpath() needs its target to exist. This function and
 * the next three fail with errno set. */
static bool follow_links(const char *path, char final_path[PATH_MAX])
{
    char target[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; links++) {
        size_t kept = *path == '/' ? 0 : (size_t)folder_length(final_path);
        if (kept + strlen(path) >= PATH_MAX) {
            errno = ENAMETOOLONG;
            return false;
        }
        memcpy(final_path + kept, path, strlen(path) + 1);
        ssize_t length = readlink(final_path, target, sizeof target - 1);
        if (length < 0) {
            return true;
        }
        target[length] = '\0';
        path = target;
    }
    errno = ELOOP;
    return false;
}

static bool find_names(const char *path, file_names *names)
{
    struct stat old = {0};
    if (stat(path, &old) ? errno != ENOENT || !*path : access(path, W_OK) != 0) {
        return false;
    }
    if (S_ISDIR(old.st_mode)) {
        errno = EISDIR;
        return false;
    }
    names->old_mode = old.st_mode;
    return (old.st_mode && !S_ISREG(old.st_mode)) || follow_links(path, names->final_path);
}

/* mkstemp() would ignore the umask, which a library cannot read without changing it. */
static FILE *open_partial_file(file_names *names)
{
    FILE *stream = NULL;
    unsigned attempt = 0;
    do {
        (void)snprintf(names->partial_path, sizeof names->partial_path, "%.*s.gmine-%d-%u",
                       folder_length(names->final_path), names->final_path, getpid(), attempt++);
        stream = fopen(names->partial_path, "wxe");
    } while (!stream && errno == EEXIST);
    if (!stream) {
        names->partial_path[0] = '\0';
    } else if (names->old_mode) {
        (void)fchmod(fileno(stream), names->old_mode & 0777);
    }
    return stream;
}

static FILE *open_file(const char *path, file_names *names)
{
    if (!find_names(path, names)) {
        return NULL;
    }
    return names->final_path[0] ? open_partial_file(names) : fopen(path, "we");
}

bool may_write_whole_file(const char *path)
{
    file_names names = {0};
    if (!find_names(path, &names)) {
        return false;
    }
    char folder[PATH_MAX + 1];
    (void)snprintf(folder, sizeof folder, "%.*s.", folder_length(names.final_path), names.final_path);
    return !names.final_path[0] || !access(folder, W_OK);
}

gmine_status write_whole_file(gmine_context *context, const char *path, file_filler fill, void *state)
{
    file_names names = {0};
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
