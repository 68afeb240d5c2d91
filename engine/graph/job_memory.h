/* A job's own copy of the graph's lists, in host memory. */
#pragma once

#include "engine/graph/placement.h"

enum { WITH_NEIGHBOURS = 1, WITH_DIRECTIONS = 2, WITH_OUT_NEIGHBOURS = 4 };

/* The offsets always come. Call host_lists_free() even after a failure. */
gmine_status host_lists_copy(const running_job *job, unsigned parts, csr_view *lists);
void host_lists_free(csr_view *lists);
