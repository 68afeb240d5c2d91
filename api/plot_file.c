#include "plot_file.h"

#include <errno.h>
#include <limits.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "team.h"

static gmine_status refuse(gmine_context *context, gmine_status status, const char *path, int cause)
{
    char reason[128];
    return SET_ERROR(context, status, "plot: cannot write %.800s: %s", path,
                     strerror_r(cause, reason, sizeof reason));
}

gmine_status check_plot_path(gmine_context *context, const char *path)
{
    if (!path || !team_leads(context)) {
        return GMINE_OK;
    }
    /* This also keeps `--plot graph.el` from destroying the graph. */
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".svg")) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "plot: '%.800s' must end in .svg, the only format drawn", path);
    }
    const char *slash = strrchr(path, '/');
    char folder[PATH_MAX];
    (void)snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
    bool writable = !access(path, W_OK) || (errno == ENOENT && !access(folder, W_OK));
    return writable ? GMINE_OK : refuse(context, GMINE_ERROR_ARGUMENT, path, errno);
}

gmine_status plot_to_file(gmine_context *context, const char *path, gmine_table **table)
{
    if (!path || !team_leads(context)) {
        return GMINE_OK;
    }
    FILE *stream = fopen(path, "we");
    int cause = !stream || gmine_table_plot(*table, stream) ? errno : 0;
    if (stream && fclose(stream) && !cause) {
        cause = errno;
    }
    if (!cause) {
        return GMINE_OK;
    }
    struct stat file;
    if (stream && !lstat(path, &file) && S_ISREG(file.st_mode)) {
        (void)unlink(path);
    }
    gmine_table_free(*table);
    *table = NULL;
    return refuse(context, GMINE_ERROR_OUTPUT, path, cause);
}
