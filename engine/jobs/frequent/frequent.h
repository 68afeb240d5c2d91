/* Frequent subgraphs: the connected labelled patterns whose support reaches a threshold.
 *
 * Idea: a pattern's support is its minimum image: over its vertices, the fewest distinct graph vertices that
 * play one of them in some non-induced embedding. It never rises when an edge is added, so patterns grow an
 * edge at a time, and only from frequent ones. Each pattern vertex has a domain, a bit set of the graph
 * vertices that may play it, inherited from its parents. This follows GraMi (Elseidy et al., VLDB 2014). */
#pragma once

#include "engine/jobs/job.h"
#include "engine/match/candidates/label_index.h"
#include "engine/pattern/query_set.h"

typedef struct {
    uint64_t min_support;
    uint64_t max_edges;
    bool directed;
    /* The patterns of each number of edges come as soon as they are known, sorted, and then the level ends.
     * In a graph with no vertex labels, theirs are all 0. */
    gmine_status (*on_pattern)(void *user, const query_graph *pattern, uint64_t support);
    gmine_status (*on_level_end)(void *user);
    void *user;
} frequent_request;

gmine_status frequent_check(gmine_context *context, const frequent_request *request);

/* The patterns have edge labels if the graph has. */
gmine_status frequent_run(const gmine_graph *graph, const frequent_request *request, work_unit work,
                          run_report *run);

/* Says that patterns of more edges, or else of more vertices, may be left out. Each is 0 if none are. */
void tell_of_limits(gmine_context *context, uint64_t edges, unsigned size);

/* The two strategies. */
gmine_status frequent_by_search(running_job *job, const frequent_request *request,
                                const label_index *by_label);
gmine_status frequent_by_expansion(running_job *job, const frequent_request *request,
                                   const label_index *by_label);

/* For them: hands over the patterns of one number of edges, and says if larger ones may be left out. */
gmine_status report_level(gmine_context *context, const frequent_request *request, const query_set *level,
                          unsigned largest_size);
