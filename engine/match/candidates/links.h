/* A query's edges as each of its vertices sees them. */
#pragma once

#include "engine/match/candidates/candidate_graph.h"

BEGIN_C_LINKAGE

/* The vertex's image must lie in this layer of the other's image, or must not. */
typedef struct {
    uint32_t layer;
    uint16_t other;
    uint16_t forbidden;
} query_link;

/* An induced query forbids all that it does not require. */
enum { MAX_QUERY_LINKS = 4 * MAX_QUERY_EDGES };

/* Writes each vertex's links in turn, the required ones first. `starts` gets one more than the vertices. */
void query_links(const query_graph *query, query_link *links, uint32_t *starts);

END_C_LINKAGE
