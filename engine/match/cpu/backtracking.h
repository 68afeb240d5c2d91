/* One thread's backtracking search through a plan. */
#pragma once

#include "engine/match/plan_steps.h"
#include "engine/runtime/cpu/tasks.h"

typedef struct backtracker {
    plan_inputs in;
    partial_match match;
    uint32_t cells[MATCH_CELLS];
    task_claim *claim;
    unsigned work_since_poll;
    bool stopped;
    count128 sum;

    /* A sink that wants more than the sum sets these. Either may set `stopped`. */
    void (*on_match)(struct backtracker *search, count128 weight);
    void (*on_poll)(struct backtracker *search);
    void *sink;
} backtracker;

/* Fills in all but the pair tables. Free `in->hubs.bits` afterwards, after a failure too. */
gmine_status plan_inputs_prepare(const gmine_graph *graph, const plan_batch *batch, work_unit work,
                                 plan_inputs *in);

/* Free `search->match.stored` afterwards. */
gmine_status backtracker_start(gmine_context *context, const plan_inputs *in, task_claim *claim,
                               backtracker *search);

/* Returns the plan's sum over the matches that start at this root. */
count128 search_from_root(backtracker *search, const match_plan *plan, uint32_t root);

gmine_status cpu_list_matches(const gmine_graph *graph, const plan_batch *batch, work_unit work,
                              result_sink sink);
