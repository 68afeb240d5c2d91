/* A query made ready for the backtracker, on the host: its candidate graph and its roles. */
#pragma once

#include "engine/match/candidates/build_candidates.h"
#include "engine/match/search/search_state.h"
#include "engine/pattern/query_symmetry.h"

typedef struct {
    linked_query linked;
    host_candidates built;
    bool is_absent; /* Then there is nothing to search. */
    search_role roles[MAX_QUERY_SIZE];
    role_candidates candidates_of[MAX_QUERY_SIZE];
    uint32_t *candidates;
    uint64_t candidate_count;
    role_set ordered;
    unsigned broken; /* The orbits of the chain within which the search keeps an order. They come first. */

    /* Bounds, for a worker's scratch and for the count. */
    uint64_t trail_length, arena_length;
    unsigned count_bits;
} prepared_query;

/* With a chain, a listing gives each subgraph once, and a count breaks as much of the symmetry as pays. The
 * matches are divided as the work's roots are. The query must outlive the result, which is to be freed after
 * a failure too. */
gmine_status prepare_query(const label_index *by_label, const query_graph *query,
                           const stabiliser_chain *chain, search_goal goal, work_unit work,
                           prepared_query **prepared);
void prepared_query_free(prepared_query *prepared);
