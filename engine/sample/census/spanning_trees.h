/* The trees of one size, and how often each spans each pattern of that size. */
#pragma once

#include "engine/sample/census/tree_steps.h"

enum { MAX_TREES = 23 }; /* Those of 8 vertices. */

typedef struct {
    pattern_tally shapes; /* Every connected pattern without labels or direction, the sparsest first. */
    spanning_tree trees[MAX_TREES];
    unsigned tree_count;
    uint32_t (*mappings)[MAX_TREES]; /* By shape, of each tree into it. */
} tree_catalogue;

/* Call tree_catalogue_free() even after a failure. */
gmine_status tree_catalogue_create(work_unit work, unsigned size, tree_catalogue *catalogue);
void tree_catalogue_free(tree_catalogue *catalogue);

/* The number of the shape that a pattern has without its labels and direction. */
size_t shape_of_pattern(const tree_catalogue *catalogue, const pattern_id *pattern);
