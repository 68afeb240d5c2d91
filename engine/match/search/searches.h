/* The backtracker as operators. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/match/search/support_search.h"

BEGIN_C_LINKAGE

/* What suits the back end. */
typedef struct {
    uint32_t workers;
    uint32_t steps_per_turn;
    uint32_t first_cache_slots, most_cache_slots; /* Powers of 2. */
} search_budget;

search_budget cpu_search_budget(const gmine_graph *graph);
search_budget cuda_search_budget(const gmine_graph *graph);

static inline search_budget search_budget_of(const gmine_graph *graph)
{
    return BACK_END(graph, search_budget)(graph);
}

/* One launch of the workers. The plan's control then says what has become of it; the sink is not used. */
DECLARE_OPERATOR(advance_search, search_plan)

/* A count for each of the round's roles: the vertices that have been found so far to play it. */
DECLARE_OPERATOR(search_supports, support_round)

END_C_LINKAGE
