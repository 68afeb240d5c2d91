/* Draws the mappings of one tree after another, and tallies the patterns that they induce. */
#pragma once

#include "engine/sample/census/spanning_trees.h"

/* It starts with `memory.graph`, and the plan's `seed`, `directed` and `labelled`, set. */
typedef struct {
    job_memory memory;
    tree_plan plan;
    uint64_t next_sample;
} tree_sampler;

/* Free its memory even after a failure. */
gmine_status tree_sampler_start(tree_sampler *sampler, const tree_catalogue *catalogue, work_unit work);

/* A draw then gives each mapping with the chance 1 / `outcomes`. If that is 0, the tree has no mapping. */
gmine_status weigh_tree(tree_sampler *sampler, const spanning_tree *tree, work_unit work, double *outcomes);

/* Takes this rank's part of so many draws of the tree that was weighed last. */
gmine_status draw_patterns(tree_sampler *sampler, uint64_t samples, work_unit work, pattern_tally *hits);
