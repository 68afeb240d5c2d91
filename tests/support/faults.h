/* Checks that a job survives failed allocations and a request to stop, and works afterwards. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/count128.h"

/* Runs a job, frees its result, and sums that up in one number. The graph is small, directed and has the
 * label codes 0 and 1. */
typedef gmine_status (*job_function)(const gmine_graph *graph, count128 *digest);

void expect_to_survive_faults(gmine_context *context, job_function job);
