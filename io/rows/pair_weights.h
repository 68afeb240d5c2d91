/* Keeps or drops all rows of a pair by their weights: for --min-weight, and for files that remove edges. */
#pragma once

#include "io/read_graph.h"
#include "io/rows/row_store.h"

typedef struct {
    bool directed; /* Each direction is a pair of its own. */
    double least;  /* What the weights must sum to. */
    /* Instead, a weight is 1 more than a time: positive where the edge is added, and negative where it is
     * removed. */
    bool has_events;
} pair_rule;

static inline pair_rule min_weight_rule(const input_options *options, const edge_list *edges)
{
    return (pair_rule){.directed = options->directed && !edges->symmetric, .least = options->min_weight};
}

/* For a store whose blocks are closed. Does nothing unless it has weights. */
gmine_status drop_pairs(const row_store *store, pair_rule rule);

static const packed_edge dropped_row = UINT64_MAX;

/* The same, but the rows stay in their places, as dropped_row. */
gmine_status mark_dropped_pairs(const row_store *store, pair_rule rule);
