/* An external sort of a graph's rows, which needs no host memory beyond theirs.
 *
 * Each piece of the rows is sorted in job memory and written back as a *run*. The keys in any interval are
 * then one slice of each run, so all can be visited in order, as many at a time as fit. */
#pragma once

#include "engine/graph/pieces/key_steps.h"

/* With more, finding the slices would take longer than sorting them. */
enum { MOST_RUNS = 256 };

typedef struct {
    const gmine_graph *graph;
    const edge_list *edges;
    key_plan plan;
    uint64_t capacity; /* In keys, and no fewer than the runs. */
    uint64_t *block_starts;
    unsigned run_count;
    uint64_t firsts[MOST_RUNS], ends[MOST_RUNS];
} sorted_runs;

/* For runs whose first four members are set. Free `block_starts` afterwards. */
gmine_status cut_into_runs(sorted_runs *runs);

gmine_status run_key_step(sorted_runs *runs, key_step step, work_unit work);

/* Applies the step to each run, and sorts it. Repeats and loops go. */
gmine_status sort_each_run(sorted_runs *runs, key_step step, work_unit work);

/* Calls visit() with the distinct edges in the plan's keys, in rising order. */
gmine_status merge_runs(sorted_runs *runs, work_unit work, gmine_status (*visit)(void *state, work_unit work),
                        void *state);
