/* Closed forms: non-induced counts from degrees and a few sums, with no subgraph listed. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/pattern/tally.h"

enum { MAX_FORMULA_SIZE = 5 };

/* A rough time for one CPU core. */
double formula_core_seconds(const graph_facts *facts, unsigned max_size);

/* Adds the non-induced count of every connected pattern of these sizes. */
gmine_status formula_census(const running_job *job, unsigned min_size, unsigned max_size,
                            pattern_tally *counts);

/* Whether it is connected, small enough, and has neither one-way arcs nor labels other than 0. A search that
 * heeds labels or direction has no closed form, whatever this says. */
bool formula_applies(const pattern_id *pattern);

/* Counts one such pattern, and computes only the terms that it needs. The count never wraps: one that passes
 * 128 bits is an error. */
gmine_status formula_count(const running_job *job, const pattern_id *canonical, bool induced,
                           count128 *count);
