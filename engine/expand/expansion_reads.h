/* What an expansion reads of a graph, for hot_pages.h. */
#pragma once

#include "engine/expand/expansion.h"
#include "engine/graph/hot_pages.h"

/* The job is an expansion_program. Its labels are heeded, and its other conditions are not. */
void follow_expansion_path(const void *job, const csr_view *graph, read_sample *sample);
