/* The ways to count one pattern. Each gives a sum of homomorphisms, which equations.h turns into copies. */
#pragma once

#include "engine/graphlet/plan/pass_times.h"
#include "engine/match/plan_costs.h"

typedef enum {
    BY_PLAN,
    BY_PLAN_WITH_TABLES,
    BY_COLUMNS,
    BY_CONDITIONING,
    BY_CLOSED_WALKS,
    BY_BICLIQUES,
    METHOD_COUNT
} counting_method;

typedef struct {
    counting_method method;
    time_estimate time; /* Without the work that it shares with other patterns. */
    match_plan plan;    /* Each of these three is only for its own method. */
    pattern_split split;
    hub_choice hubs;
} chosen_method;

static inline bool is_by_plan(const chosen_method *chosen)
{
    return chosen->method <= BY_PLAN_WITH_TABLES;
}

/* Pair tables come after the shared work of closed forms. */
enum { WORK_PAIR_TABLES = SHARED_WORK_COUNT, ALL_SHARED_WORK };

static inline uint32_t needs_of_method(const chosen_method *chosen)
{
    if (chosen->method == BY_COLUMNS) {
        return chosen->split.needs;
    }
    return chosen->method == BY_PLAN_WITH_TABLES ? 1U << WORK_PAIR_TABLES : 0;
}

static inline conditioned_pattern conditioned_as(const pattern_id *pattern, match_kind kind)
{
    return (conditioned_pattern){*pattern, kind.directed, kind.labelled, kind.pinned};
}
