/* The files that the library writes by name. Each appears whole or not at all. */
#pragma once

#include "engine/runtime/context.h"

/* Leaves the cause of GMINE_ERROR_OUTPUT in errno; any other failure comes with a message. */
typedef gmine_status (*file_filler)(FILE *stream, const void *content);

gmine_status write_output_file(gmine_context *context, const char *path, file_filler fill,
                               const void *content);
