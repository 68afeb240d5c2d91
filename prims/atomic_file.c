#include "prims/atomic_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 };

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

/* The path of `name` as seen from the folder of `sibling`. */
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
static bool follow_links(const char *path, char final_path[PATH_MAX])
{
    char target[PATH_MAX];
    final_path[0] = '\0';
    for (int links = 0; links <= MAX_LINKS; links++) {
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

/* `old_mode` gets that of what is there already, or 0. */
static bool examine(const char *path, char final_path[PATH_MAX], mode_t *old_mode)
{
    if (!follow_links(path, final_path)) {
        return false;
    }
    struct stat old = {0};
    bool is_descriptor = descriptor_named(final_path) >= 0;
    if (!is_descriptor && (stat(path, &old) ? errno != ENOENT || !*path : access(path, W_OK) != 0)) {
        return false;
    }
    *old_mode = is_descriptor ? S_IFIFO : old.st_mode;
    errno = EISDIR;
    return !S_ISDIR(old.st_mode);
}

static bool is_written_in_place(mode_t old_mode)
{
    return old_mode && !S_ISREG(old_mode);
}

bool atomic_file_may_open(const char *path)
{
    char place[PATH_MAX];
    mode_t old_mode = 0;
    return examine(path, place, &old_mode) &&
           (is_written_in_place(old_mode) || (path_beside(place, ".", place) && !access(place, W_OK)));
}

/* mkstemp() would ignore the umask, which a library cannot read without changing it. */
static int open_partial_file(atomic_file *file, mode_t old_mode)
{
    int descriptor = -1;
    unsigned attempt = 0;
    do {
        char name[40];
        (void)snprintf(name, sizeof name, ".gmine-%d-%u", getpid(), attempt++);
        /* Set first, so that a signal cannot come between making the file and knowing of it. */
        file->has_partial_file = path_beside(file->final_path, name, file->partial_path);
        if (file->has_partial_file) {
            descriptor =
                open(file->partial_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old_mode ? 0600 : 0666);
        }
        file->has_partial_file = descriptor >= 0;
    } while (descriptor < 0 && errno == EEXIST);
    if (descriptor >= 0 && old_mode) {
        (void)fchmod(descriptor, old_mode & 0777);
    }
    return descriptor;
}

static int copy_descriptor(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool atomic_file_open(atomic_file *file, const char *path)
{
    mode_t old_mode = 0;
    if (!examine(path, file->final_path, &old_mode)) {
        return false;
    }
    int descriptor = descriptor_named(file->final_path);
    if (descriptor >= 0) {
        descriptor = copy_descriptor(descriptor);
    } else {
        descriptor = is_written_in_place(old_mode) ? open(path, O_WRONLY | O_CLOEXEC)
                                                   : open_partial_file(file, old_mode);
    }
    /* If standard error was closed, the file has taken its number and would receive messages. */
    if (descriptor == STDERR_FILENO) {
        descriptor = copy_descriptor(STDERR_FILENO);
        close(STDERR_FILENO);
    }
    file->stream = descriptor < 0 ? NULL : fdopen(descriptor, "w");
    if (descriptor >= 0 && !file->stream) {
        close(descriptor);
    }
    return file->stream;
}

bool atomic_file_sync(const atomic_file *file)
{
    return !file->has_partial_file || (!fflush(file->stream) && !fsync(fileno(file->stream)));
}

bool atomic_file_commit(atomic_file *file)
{
    bool failed = ferror(file->stream);
    failed |= fclose(file->stream) != 0;
    file->stream = NULL;
    if (failed || (file->has_partial_file && rename(file->partial_path, file->final_path))) {
        return false;
    }
    file->has_partial_file = false;
    return true;
}

void atomic_file_discard(atomic_file *file)
{
    if (file->has_partial_file) {
        (void)unlink(file->partial_path);
        file->has_partial_file = false;
    }
}
