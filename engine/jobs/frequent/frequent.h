/* Frequent subgraphs: the connected vertex-labelled patterns whose support reaches a threshold.
 *
 * Idea: a pattern's support is its minimum image: over its vertices, the fewest distinct graph vertices that
 * play one of them in some non-induced embedding. It never rises when an edge is added, so patterns grow an
 * edge at a time, and only from frequent ones. Each pattern vertex has a domain, a bit set of the graph
 * vertices that may play it, inherited from its parents. This follows GraMi (Elseidy et al., VLDB 2014). */
#pragma once

#include "engine/jobs/job.h"
#include "engine/match/label_index.h"
#include "engine/pattern/tally.h"

enum { MAX_FREQUENT_EDGES = 28 };

typedef struct {
    uint64_t min_support;
    uint64_t max_edges;
    /* Gets the patterns of each number of edges as soon as they are known, sorted, with supports as counts.
     */
    gmine_status (*on_level)(void *user, const pattern_tally *patterns);
    void *user;
} frequent_request;

gmine_status frequent_check(gmine_context *context, const frequent_request *request);
gmine_status frequent_run(const gmine_graph *graph, const frequent_request *request, work_unit work,
                          run_report *run);

/* The two strategies. */
gmine_status frequent_by_search(running_job *job, const frequent_request *request, label_index *by_label);
gmine_status frequent_by_expansion(running_job *job, const frequent_request *request,
                                   const label_index *by_label);
