/* A pattern that is being grown, with its occurrences and those of its legs, and the reuse of its memory.
 *
 * Fresh memory would take a quarter of the time, so nodes that nobody holds are kept by their size. A thread
 * keeps a few small ones, which are still in its cache. The rest go to a pool, since the thread that releases
 * a node is often not the one that will need the next. */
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
    uint32_t leg_count, size_class;
    pattern_leg *legs; /* In the order of their edges. */
    occurrence *occurrences;
    occurrence_state *states;
    uint64_t leg_capacity, occurrence_capacity, state_capacity;
} pattern_node;

static inline const occurrence *occurrences_of(const pattern_node *node, const pattern_leg *leg)
{
    return node->occurrences + leg->first;
}

enum { NODE_SIZE_CLASSES = 17 }; /* Each is for four times the occurrences of the last. */

typedef struct {
    pattern_node *first; /* Linked as parents. */
    uint32_t count;
} spare_nodes;

/* A zeroed one needs its context. */
typedef struct {
    gmine_context *context;
    pthread_mutex_t lock;
    spare_nodes spares[NODE_SIZE_CLASSES];
} node_pool;

/* One thread's. A zeroed one needs its pool. */
typedef struct {
    node_pool *pool;
    spare_nodes spares[NODE_SIZE_CLASSES];
} node_cache;

/* Gives a node that is held once, has no parent or leg, and has room for its states. */
gmine_status node_create(node_cache *cache, uint32_t occurrence_count, pattern_node **node);

void node_hold(pattern_node *node);

/* Once nobody holds it, it lets its parent go too. NULL is allowed. */
void node_release(node_cache *cache, pattern_node *node);

void node_cache_free(node_cache *cache);
void node_pool_free(node_pool *pool);
