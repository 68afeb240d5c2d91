#include "api/tables/plot_file.h"

#include <errno.h>
#include <string.h>
#include <strings.h>

#include "engine/runtime/cluster/communicator.h"
#include "io/write/output_file.h"
#include "prims/atomic_file.h"

gmine_status check_plot_path(gmine_context *context, const char *path)
{
    if (!path || !is_first_rank(context)) {
        return GMINE_OK;
    }
    /* This also keeps `--plot graph.el` from destroying the graph. */
    const char *extension = strrchr(path, '.');
    if (!extension || strcasecmp(extension, ".svg")) {
        return SET_ERROR(context, GMINE_ERROR_ARGUMENT,
                         "plot: '%.800s' must end in .svg, the only format drawn", path);
    }
    char reason[128];
    return atomic_file_may_open(path)
               ? GMINE_OK
               : SET_ERROR(context, GMINE_ERROR_ARGUMENT, "plot: cannot write %.800s: %s", path,
                           strerror_r(errno, reason, sizeof reason));
}

static gmine_status draw(FILE *stream, const void *table)
{
    return gmine_table_plot(table, stream) ? GMINE_ERROR_OUTPUT : GMINE_OK;
}

gmine_status plot_to_file(gmine_context *context, const char *path, gmine_table **table)
{
    if (!path || !is_first_rank(context) || !write_output_file(context, path, draw, *table)) {
        return GMINE_OK;
    }
    gmine_table_free(*table);
    *table = NULL;
    return SET_ERROR(context, GMINE_ERROR_OUTPUT, "plot: %s", context->error);
}
