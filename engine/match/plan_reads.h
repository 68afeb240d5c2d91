/* What plans read of a graph, for hot_pages.h. */
#pragma once

#include "engine/graph/hot_pages.h"
#include "engine/match/matching.h"

/* The job is a plan_batch. */
void follow_plan_path(const void *job, const csr_view *graph, read_sample *sample);
