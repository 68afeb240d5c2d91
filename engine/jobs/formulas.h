/* Closed forms: non-induced counts from degrees and a few sums, with no subgraph listed. */
#pragma once

#include "placement.h"
#include "tally.h"

enum { MAX_FORMULA_SIZE = 4 };

/* A rough time for one CPU core. */
double formula_core_seconds(const graph_facts *facts, unsigned max_size);

/* Adds the non-induced count of every connected pattern of these sizes. */
gmine_status formula_census(const running_job *job, unsigned min_size, unsigned max_size,
                            pattern_tally *counts);
