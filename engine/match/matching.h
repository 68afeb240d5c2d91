/* Runs plans, to count or to list. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/match/plan/plan.h"
#include "prims/count128.h"

/* The scratch memory that plans may use. They give the same results with any amount. */
typedef struct {
    uint32_t hub_count;    /* The highest ranks, whose arcs go into a bit matrix. */
    uint32_t set_capacity; /* The vertices in one stored set, or in those of a warp. */
    uint64_t table_slots;  /* For pair tables. One vertex's table is allowed in any case. */
} scratch_budget;

typedef struct {
    const match_plan *plans; /* All of one kind. */
    size_t plan_count;
    table_reach tables; /* TABLES_ALL only if the room allows it. */
    scratch_budget budget;
} plan_batch;

/* The vertices that need a pair table, of a rank that has this share. */
static inline partition table_owners(const plan_batch *batch, partition share)
{
    share.count = batch->tables == TABLES_ROOT ? share.count : 1;
    return share;
}

static inline double plan_batch_cost(const plan_batch *batch)
{
    double cost = 0;
    for (size_t i = 0; i < batch->plan_count; i++) {
        cost += batch->plans[i].cost;
    }
    return cost;
}

typedef struct {
    /* Gets matches as ranks in the order of the plan's levels, on the calling thread. Any status but
     * GMINE_OK ends the listing, which returns it. */
    gmine_status (*take)(void *state, const uint32_t *rows, uint64_t row_count);
    void *state;
    uint64_t rows_wanted; /* So that a short listing need not wait for a full buffer. */
} row_sink;

typedef struct plan_operators {
    scratch_budget (*budget)(const gmine_graph *graph);

    /* For each plan, the sum over its core's matches of the product of its tail's choices. */
    gmine_status (*count)(gmine_graph *graph, const plan_batch *batch, count128 *sums);

    /* The batch is one plan with no tail. */
    gmine_status (*list)(gmine_graph *graph, const plan_batch *batch, const row_sink *sink);
} plan_operators;
