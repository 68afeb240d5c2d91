#include "io/write/output_file.h"

#include <errno.h>
#include <string.h>

#include "prims/atomic_file.h"

gmine_status write_output_file(gmine_context *context, const char *path, file_filler fill,
                               const void *content)
{
    atomic_file file = {0};
    gmine_status status = atomic_file_open(&file, path) ? fill(file.stream, content) : GMINE_ERROR_OUTPUT;
    if (!status && !(atomic_file_sync(&file) && atomic_file_commit(&file))) {
        status = GMINE_ERROR_OUTPUT;
    }
    if (status == GMINE_ERROR_OUTPUT) {
        char reason[128];
        context_set_message(context, "cannot write %.800s: %s", path,
                            strerror_r(errno, reason, sizeof reason));
    }
    if (file.stream) {
        (void)fclose(file.stream);
    }
    atomic_file_discard(&file);
    return status;
}
