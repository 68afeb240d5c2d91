/* Files that appear whole or not at all: written under another name, synced and renamed. Links are
 * followed, and a device or pipe is written in place. */
#pragma once

#include "context.h"

/* Leaves the cause of GMINE_ERROR_OUTPUT in errno; any other failure comes with a message. */
typedef gmine_status (*file_filler)(FILE *stream, void *state);

gmine_status write_whole_file(gmine_context *context, const char *path, file_filler fill, void *state);

/* Looks for what would stop that, and changes nothing. Leaves the cause in errno. */
bool may_write_whole_file(const char *path);
