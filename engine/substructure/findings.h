/* The patterns that threads find, kept in the order in which one thread would find them.
 *
 * They lie in a list of pages, and each page is also the task of filling it. A thread that leaves the last of
 * its work to others puts a page for it after its own. Threads take the earliest page that waits, as in the
 * parallel depth-first schedule (Blelloch, Gibbons and Matias, JACM 1999). So the front of the list moves at
 * the pace of them all, and the calling thread can report it while they work. */
#pragma once

#include "engine/substructure/pattern_node.h"
#include "engine/substructure/substructures.h"

/* The legs of a node from `next` up to `end`. It holds the node. */
typedef struct {
    pattern_node *node;
    uint32_t next, end;
} leg_range;

/* A finding is its number of edges, its last edge, its support, and then perhaps its graphs. */
typedef struct findings_page {
    struct findings_page *next;
    leg_range legs; /* From which its patterns grow. */
    bool is_taken, is_closed;
    uint32_t *words;
    uint64_t count, capacity;
} findings_page;

/* A zeroed one needs its first three fields and its pattern. */
typedef struct {
    gmine_context *context;
    const substructure_request *request;
    const arc_kind *kinds;

    pthread_mutex_t lock; /* For the list from `first_open` on. The pages before it are the reporter's. */
    findings_page *first_open; /* Atomic, as is the next. */
    uint64_t waiting_count;

    findings_page *first;
    query_graph pattern;                /* The last that was reported. */
    uint8_t sizes[MAX_QUERY_EDGES + 1]; /* Of its starts, by their edges. */
    uint64_t most_edges;
} findings;

/* Adds a page after the thread's own, which is NULL for the very first. The page holds the node anew. */
gmine_status page_leave_legs(findings *found, findings_page *own, leg_range legs);

/* NULL if none waits. Its hold on the node passes to the thread. */
findings_page *page_take(findings *found);

gmine_status page_add(gmine_context *context, findings_page *page, uint32_t edge_count,
                      const pattern_node *parent, const pattern_leg *leg, bool lists_graphs);
void page_close(findings *found, findings_page *page);

bool findings_are_whole(const findings *found);

/* Hands the closed pages at the front to the request's callbacks. */
gmine_status findings_report(findings *found);

/* The cache gets the nodes of the pages that still wait. */
void findings_free(findings *found, node_cache *nodes);
