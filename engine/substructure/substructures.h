/* Frequent substructures: the connected patterns that occur in enough graphs of a collection.
 *
 * Idea: patterns grow depth first, an edge at a time, and only along their least codes (dfs_code.h), so each
 * is met once. occurrences.h finds the edges that may follow. What grows from one pattern is a task of its
 * own, and findings.h hands those out.
 *
 * Limits: it runs on the CPU. A pattern takes some microseconds, less than a GPU needs to start a kernel. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/pattern/query.h"
#include "engine/runtime/work.h"

typedef struct {
    uint64_t min_support, max_edges;
    bool directed, lists_graphs;
    /* The order does not depend on the threads. A pattern is the last one that had one edge less, with a
     * further edge at its end. `graphs` has as many as the support, rising, or is NULL. */
    gmine_status (*on_pattern)(void *user, const query_graph *pattern, uint64_t support,
                               const uint32_t *graphs);
    gmine_status (*on_pause)(void *user); /* No more are at hand for now. */
    void *user;
} substructure_request;

/* Which limits may have left patterns out. */
typedef struct {
    bool edges, size;
} reached_limits;

gmine_status find_substructures(const gmine_graph *graph, const substructure_request *request, work_unit work,
                                reached_limits *reached);
