/* What an expansion reads of a graph, for hot_pages.h. */
#pragma once

#include "engine/expand/extension.h"
#include "engine/graph/memory/hot_pages.h"

typedef struct {
    const expansion_step *steps;
    unsigned step_count;
    bool reads_labels;
    bool pairs_siblings; /* In the last two steps. */
} expansion_outline;

/* The job is an expansion_outline. Users' own filters are taken to keep everything. */
void follow_expansion_path(const void *job, const csr_view *graph, read_sample *sample);
