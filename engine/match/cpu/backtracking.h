/* One thread's depth-first walk through a plan. */
#pragma once

#include "engine/match/plan_steps.h"
#include "engine/runtime/cpu/tasks.h"

typedef struct plan_walk {
    plan_inputs in;
    partial_match match;
    uint32_t cells[MATCH_CELLS];
    task_claim *claim;
    unsigned work_since_poll;
    bool stopped;
    count128 sum;

    /* A sink that wants more than the sum sets these. Either may set `stopped`. */
    void (*on_match)(struct plan_walk *walk);
    void (*on_poll)(struct plan_walk *walk);
    void *sink;
} plan_walk;

/* Fills in all but the pair tables. Free `in->hubs.bits` afterwards, after a failure too. */
gmine_status plan_inputs_prepare(gmine_graph *graph, const plan_batch *batch, plan_inputs *in);

/* Free `walk->match.stored` afterwards. */
gmine_status plan_walk_start(gmine_context *context, const plan_inputs *in, task_claim *claim,
                             plan_walk *walk);

/* Returns the plan's sum over the matches that start at this root. */
count128 walk_from_root(plan_walk *walk, const match_plan *plan, uint32_t root);

gmine_status cpu_list_matches(gmine_graph *graph, const plan_batch *batch, const row_sink *sink);
