/* Finds the vertices that may play each vertex of a query.
 *
 * Idea: start from label and degree, and then drop a candidate whose neighbours cannot play its own, until
 * nothing changes: arc consistency, as in DAF (Han et al., SIGMOD 2019), with the counts of neighbours that
 * Sun and Luo (SIGMOD 2020) found to pay. The result does not depend on the threads. */
#pragma once

#include "engine/match/candidates/label_index.h"
#include "engine/match/candidates/links.h"
#include "engine/runtime/work.h"

/* A query in the forms that the filter and the backtracker read. */
typedef struct {
    const query_graph *query;
    layering layers;
    role_set neighbours[MAX_QUERY_SIZE];
    role_set linked[MAX_QUERY_SIZE]; /* By required or forbidden edges. */
    uint32_t link_starts[MAX_QUERY_SIZE + 1];
    query_link links[MAX_QUERY_LINKS];
} linked_query;

void link_query(const query_graph *query, linked_query *linked);

typedef struct {
    role_set *plays;    /* By the graph's vertex. */
    uint32_t *vertices; /* Those that play any, in the order of the label index. */
    uint32_t count;     /* 0 if the query is certainly absent. */
} candidates;

/* Call candidates_free() even after a failure. */
gmine_status filter_candidates(const label_index *by_label, const linked_query *query, work_unit work,
                               candidates *found);
void candidates_free(candidates *found);
