/* Matching one pattern by backtracking.
 *
 * Idea: a plan (plan/plan.h) places the pattern's vertices one level at a time, each from the lists of those
 * before it, and stores no embedding. Bounds on the vertex numbers break the pattern's symmetry, as in
 * GraphPi (SC 2020) and G2Miner (OSDI 2022). To count, it places only a vertex cover, and multiplies the
 * choices for the other vertices; equations.h then takes off the quotient patterns. That way of cutting a
 * pattern follows DecoMine (ASPLOS 2023) and SCOPE (VLDB 2024). */
#pragma once

#include "engine/graph/operator.h"
#include "engine/match/plan/plan.h"

BEGIN_C_LINKAGE

/* The scratch memory that plans may use. They give the same results with any amount. */
typedef struct {
    uint32_t hub_count;    /* For the hub bitmap. */
    uint32_t set_capacity; /* The vertices in one stored set, or in those of a warp. */
    uint64_t table_slots;  /* For pair tables. One vertex's table is allowed in any case. */
} scratch_budget;

typedef struct {
    const match_plan *plans; /* All of one kind. */
    size_t plan_count;
    table_reach tables; /* TABLES_ALL only if the budget allows it. */
    scratch_budget budget;
} plan_batch;

/* The vertices that need a pair table, on a rank that has these roots. */
static inline partition table_owners(const plan_batch *batch, partition roots)
{
    roots.count = batch->tables == TABLES_ROOT ? roots.count : 1;
    return roots;
}

static inline double plan_batch_cost(const plan_batch *batch)
{
    double cost = 0;
    for (size_t i = 0; i < batch->plan_count; i++) {
        cost += batch->plans[i].cost;
    }
    return cost;
}

/* What the back end can spare now. */
scratch_budget cpu_match_budget(const gmine_graph *graph);
scratch_budget cuda_match_budget(const gmine_graph *graph);

static inline scratch_budget match_budget(const gmine_graph *graph)
{
    return BACK_END(graph, match_budget)(graph);
}

/* A count for each plan: the sum, over the matches of its cover, of the product of its choices. Plans with
 * pins also add to the sink's rows. Or a list, if the batch is one plan that places every vertex. */
DECLARE_OPERATOR(run_plans, plan_batch)

END_C_LINKAGE
