/* Makes plans run with little scratch memory, so that small graphs reach the paths that large ones take. */
#pragma once

#include "engine/match/matching.h"

enum { BUDGET_AMPLE, BUDGET_TIGHT, BUDGET_NONE, BUDGET_KINDS };

static inline scratch_budget budget_of_kind(const gmine_graph *graph, unsigned kind)
{
    /* Some vertices are hubs, some sets fit, and a few tables do at a time. */
    uint32_t vertices = graph->facts.vertex_count;
    scratch_budget tight = {
        .hub_count = vertices / 2, .set_capacity = 3, .table_slots = (uint64_t)vertices * vertices / 3};
    const scratch_budget budgets[BUDGET_KINDS] = {match_budget(graph), tight, {0}};
    return budgets[kind];
}
