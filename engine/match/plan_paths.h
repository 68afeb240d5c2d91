/* Random paths down a plan, on the host: what the plan costs, and what it reads of the graph. */
#pragma once

#include "engine/graph/memory/hot_pages.h"
#include "engine/match/matching.h"
#include "prims/draws.h"

typedef struct {
    const csr_view *lists;
    scratch_budget budget;
    table_reach tables;
    random_draws draws;
    double counted_hub_cost;
} plan_sampler;

/* Its cost, from a few dozen paths for each round. Building the pair tables is not included. */
double sample_plan(plan_sampler *sampler, const match_plan *plan, unsigned rounds);

/* For hot_pages.h. The job is a plan_batch. */
void follow_plan_path(const void *job, const csr_view *graph, read_sample *sample);
