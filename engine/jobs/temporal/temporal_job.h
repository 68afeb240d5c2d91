/* Counts and lists the instances of temporal patterns in a graph's events. */
#pragma once

#include "engine/jobs/rows/row_counts.h"
#include "engine/temporal/temporal.h"

typedef struct {
    time_rules rules;
    event_pattern pattern; /* With no events, it stands for all 36 of three. */
    event_labels labels;
    bool by_vertex;
} temporal_request;

time_estimate temporal_time(const gmine_graph *graph);

/* Closed forms serve the 36, and the total of one of them without labels. `plan` forces the search. */
gmine_status choose_temporal_strategy(gmine_context *context, const temporal_request *request, bool lists,
                                      mining_strategy *strategy);

/* One row, or one for each vertex. The columns are the 36 patterns; or by vertex, the roles of one; or else
 * its total alone. Free the counts even after a failure. */
gmine_status count_temporal(const running_job *job, const temporal_request *request, mining_strategy strategy,
                            row_counts *counts);

/* Each row has an event for every arc, counted from the graph's event `first`. */
typedef struct {
    gmine_status (*take)(void *state, uint64_t first, const uint32_t *rows, uint64_t row_count);
    void *state;
    uint64_t limit; /* 0 for none. */
} instance_consumer;

gmine_status list_temporal(const running_job *job, const temporal_request *request,
                           instance_consumer consumer);
