/* Where a pattern occurs, and where each edge that may follow it does.
 *
 * Idea: a pattern's legs are the edges that extend it and are still frequent. A leg that starts at an old
 * vertex was a leg of the parent too, so its occurrences are a join of two of the parent's lists, and the
 * graphs are read only around the newest vertex. This follows Gaston (Nijssen and Kok, KDD 2004).
 *
 * Limits: but for the order of twin leaves every mapping is kept, and those multiply at hubs and in dense
 * graphs with few labels. */
#pragma once

#include "engine/substructure/pattern_node.h"

typedef struct {
    occurrence found;
    uint32_t leg;
} leg_candidate;

typedef struct {
    pattern_leg leg;
    uint32_t last_graph, next;                                /* The next that is alike, from 1. */
    enum { LEG_UNTESTED, LEG_LEAST, LEG_NOT_LEAST } standing; /* Of the code that it makes. */
} open_leg;

/* One thread's scratch. It starts with the first five fields set. */
typedef struct {
    gmine_context *context;
    const kinded_graph *graph;
    uint64_t min_support, max_edges;
    node_cache nodes;

    bool has_met_size_limit;
    bool keeps_all;     /* Otherwise the legs will not grow, and one occurrence in each graph is enough. */
    pattern_node *node; /* The one that is being made. */
    uint64_t occurrence_count;
    uint32_t state_count; /* They are made only when they are needed. */
    leg_candidate *candidates;
    open_leg *open_legs;
    uint32_t *first_alike; /* From 1, by kind and by whether it is forward. */
    uint64_t candidate_count, candidate_capacity, open_count, open_capacity;
} leg_finder;

void leg_finder_free(leg_finder *finder);

/* Each gives a node that is held once, or NULL if there is no leg. */
gmine_status find_first_legs(leg_finder *finder, const graph_collection *collection, pattern_node **root);

/* The code ends with that leg, and is left as it was. */
gmine_status find_legs(leg_finder *finder, dfs_code *code, pattern_node *parent, const pattern_leg *own,
                       pattern_node **node);
