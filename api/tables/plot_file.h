/* The option `plot`. A NULL path means that it was not given. */
#pragma once

#include "engine/runtime/context.h"

/* So that a wrong path does not cost a long job. */
gmine_status check_plot_path(gmine_context *context, const char *path);

/* After a failure the table is freed and NULL, and no partial file is left. */
gmine_status plot_to_file(gmine_context *context, const char *path, gmine_table **table);
