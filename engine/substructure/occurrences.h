/* Where a pattern occurs, and where each edge that may follow it does.
 *
 * Idea: a pattern's legs are the edges that extend it and are still frequent. A leg that starts at an old
 * vertex was a leg of the parent too, so its occurrences are a join of two of the parent's lists, and the
 * graphs are read only around the newest vertex. This follows Gaston (Nijssen and Kok, KDD 2004).
 *
 * Limits: every mapping is kept, and those multiply at hubs and in dense graphs with few labels. */
#pragma once

#include "engine/substructure/dfs_code.h"

typedef struct {
    uint32_t parent; /* Among the occurrences of the pattern without this edge. These rise. */
    uint32_t tail, head;
} occurrence;

typedef struct {
    code_edge edge;
    uint32_t support, count;
    uint64_t first; /* Among its node's occurrences. */
} pattern_leg;

enum { REMEMBERED_ROLES = 19 }; /* A state then has 32 bytes. */

/* Of one occurrence. */
typedef struct {
    uint64_t slot_bits; /* A bit for each slot modulo 64. */
    uint32_t graph;
    bool bytes_differ;                   /* The graph is so small that the low byte tells its slots apart. */
    uint8_t low_bytes[REMEMBERED_ROLES]; /* Of the slots that play the first vertices. */
} occurrence_state;

/* A pattern that has legs. Once it is made, only `holders` changes. The root's occurrences are the slots. */
typedef struct pattern_node {
    struct pattern_node *parent;
    const pattern_leg *own; /* The parent's leg that it is. */
    uint32_t holders;       /* Atomic. */
    uint32_t leg_count;
    pattern_leg *legs; /* In the order of their edges. */
    occurrence *occurrences;
    occurrence_state *states;
    uint64_t leg_capacity, occurrence_capacity, state_capacity;
} pattern_node;

static inline const occurrence *occurrences_of(const pattern_node *node, const pattern_leg *leg)
{
    return node->occurrences + leg->first;
}

void node_hold(pattern_node *node);

typedef struct {
    occurrence found;
    uint32_t leg;
} leg_candidate;

typedef struct {
    pattern_leg leg;
    uint32_t last_graph, next;                                /* The next that is alike, from 1. */
    enum { LEG_UNTESTED, LEG_LEAST, LEG_NOT_LEAST } standing; /* Of the code that it makes. */
} open_leg;

/* One thread's scratch. It starts with the first four fields set. */
typedef struct {
    gmine_context *context;
    const kinded_graph *graph;
    uint64_t min_support, max_edges;
    bool has_met_size_limit;

    bool keeps_all;     /* Otherwise the legs will not grow, and one occurrence in each graph is enough. */
    pattern_node *node; /* The one that is being made. */
    pattern_node *spare_nodes; /* Linked as parents. Fresh memory would take a quarter of the time. */
    uint64_t occurrence_count;
    uint32_t state_count; /* They are made only when they are needed. */
    leg_candidate *candidates;
    open_leg *open_legs;
    uint32_t *first_alike; /* From 1, by kind and by whether it is forward. */
    uint64_t candidate_count, candidate_capacity, open_count, open_capacity;
} leg_finder;

void leg_finder_free(leg_finder *finder);

/* Once nobody holds it, the finder takes its memory and lets its parent go. NULL is allowed. */
void node_release(leg_finder *finder, pattern_node *node);

/* Each gives a node that is held once, or NULL if there is no leg. */
gmine_status find_first_legs(leg_finder *finder, const graph_collection *collection, pattern_node **root);

/* The code ends with that leg, and is left as it was. */
gmine_status find_legs(leg_finder *finder, dfs_code *code, pattern_node *parent, const pattern_leg *own,
                       pattern_node **node);
