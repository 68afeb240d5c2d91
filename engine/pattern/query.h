/* A query: a pattern of up to 64 vertices, with the constraints that a match must keep. */
#pragma once

#include "engine/pattern/pattern.h"

BEGIN_C_LINKAGE

enum { MAX_QUERY_SIZE = 64, MAX_QUERY_EDGES = MAX_QUERY_SIZE * MAX_QUERY_SIZE };

#define ANY_LABEL UINT32_MAX
#define NO_ANCHOR UINT32_MAX

/* Some of a query's vertices, a bit each. */
typedef uint64_t role_set;

HOST_DEVICE role_set role_bit(unsigned role)
{
    return (role_set)1 << role;
}

HOST_DEVICE bool has_role(role_set roles, unsigned role)
{
    return roles >> role & 1U;
}

HOST_DEVICE role_set first_roles(unsigned count)
{
    return count < MAX_QUERY_SIZE ? role_bit(count) - 1 : UINT64_MAX;
}

/* Visits the members of the set as it was at the start, from the lowest. `break` does not leave it. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a name that it declares. */
#define FOR_EACH_ROLE(role, set)                                                                             \
    for (role_set role##_left = (set); role##_left; role##_left &= role##_left - 1)                          \
        for (unsigned role = lowest_one(role##_left), role##_once = 1; role##_once; role##_once = 0)
/* NOLINTEND(bugprone-macro-parentheses) */

/* An edge, or in a directed query an arc. It has no padding, so that edges compare and hash as bytes. */
typedef struct {
    uint32_t label;
    uint8_t from, to;
    uint16_t forbidden;
} query_edge;

typedef struct {
    uint32_t size, edge_count;
    bool directed, induced;
    uint32_t labels[MAX_QUERY_SIZE];  /* The graph's codes. */
    uint32_t anchors[MAX_QUERY_SIZE]; /* The graph's vertices. */
    query_edge edges[MAX_QUERY_EDGES];
} query_graph;

/* Makes it a query with no vertices, without the cost of clearing the edges. */
void query_start(query_graph *query, bool directed);
unsigned query_add_vertex(query_graph *query, uint32_t label);

static inline void query_add_edge(query_graph *query, unsigned from, unsigned to, uint32_t label)
{
    query->edges[query->edge_count++] = (query_edge){label, (uint8_t)from, (uint8_t)to, false};
}

/* Sorts the edges, and drops those that others imply. Two queries that ask the same are then equal. The
 * functions below, and all that search, need this form. */
void query_normalise(query_graph *query);

bool query_has_edge(const query_graph *query, query_edge edge);

/* Vertex i of the copy is vertex order[i]. With no order, it is just a copy. */
void query_renumber(const query_graph *query, const uint8_t *order, query_graph *copy);

/* By size, and then in an order that means nothing. */
int query_compare(const query_graph *a, const query_graph *b);
uint64_t query_hash(const query_graph *query);

/* By the edges that are required, whatever their direction. */
void query_neighbours(const query_graph *query, role_set neighbours[MAX_QUERY_SIZE]);

bool query_is_connected(const query_graph *query);
bool query_has_labels(const query_graph *query);
bool query_has_edge_labels(const query_graph *query);

/* Whether a pattern_id can say all that it does, but for the size. */
bool query_is_unconstrained(const query_graph *query);

/* The required edges and the labels of a query of up to 8 vertices. Any label becomes 0. */
pattern_id pattern_of_query(const query_graph *query);
void query_of_pattern(const pattern_id *pattern, bool directed, bool labelled, query_graph *query);

enum { QUERY_TEXT_SIZE = MAX_QUERY_EDGES * sizeof "63!>62" };

/* "0-1,1-2,0!-2", or "0>1,1>2", with the edges as they lie. */
void query_text(const query_graph *query, char text[QUERY_TEXT_SIZE]);

END_C_LINKAGE
