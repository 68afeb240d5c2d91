/* Searches for the support of many labelled patterns at once, on domains that stay with the back end. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/match/support_search.h"

typedef struct support_operators {
    /* `ordered` must outlive the searcher. Gives the most words that a batch should have. */
    gmine_status (*create)(gmine_graph *graph, const label_ordered_csr *ordered, void **searcher,
                           uint64_t *batch_words);
    void (*free)(void *searcher);

    /* Starts a batch with nothing found. `allowed` stays the searcher's until finish_batch(). */
    gmine_status (*start_batch)(void *searcher, uint32_t *allowed, uint64_t words);

    /* Settles the first domain of each search. No two may belong to one pattern. `starts` has count + 1
     * running sums of their words. */
    gmine_status (*search)(void *searcher, const support_search *searches, const uint64_t *starts,
                           size_t count);

    gmine_status (*count_found)(void *searcher, const domain *domains, size_t count, uint32_t *found);

    /* Brings `allowed` up to date. */
    gmine_status (*finish_batch)(void *searcher);
} support_operators;
