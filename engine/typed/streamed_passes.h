/* The typed passes on a graph that may have to be streamed. Labels are still read from one array. */
#pragma once

#include "engine/typed/typed_passes.h"

/* `labels` are on the host, or NULL for the graph's own. Leaves the work a room if the graph is to be
 * streamed, with a quarter to spare for the sink. */
gmine_status typed_plan_prepare(job_memory *memory, const uint32_t *labels, work_unit *work,
                                typed_plan *plan);

/* Needs such a plan with its sink. */
gmine_status typed_plan_run(const gmine_graph *graph, typed_plan *plan, typed_pass pass, work_unit work);
