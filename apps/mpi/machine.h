/* Divides a machine's GPUs and cores among the ranks that run on it. */
#pragma once

#include <stdbool.h>

#include <gmine/gmine.h>

/* Every rank calls this. It changes only settings that the user has left open. Returns an exit status. */
int take_part_of_machine(gmine_context *context, bool quiet);
