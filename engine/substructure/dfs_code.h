/* A pattern as its edges in the order of a depth-first search. The least such code is its canonical form, and
 * every start of a least code is one too (gSpan: Yan and Han, ICDM 2002). */
#pragma once

#include "engine/pattern/query.h"
#include "engine/substructure/edge_kinds.h"

/* A forward edge leads to a new vertex, and a backward one from the newest to an earlier one. */
typedef struct {
    uint32_t kind;
    uint8_t from, to;
} code_edge;

static inline bool is_forward(code_edge edge)
{
    return edge.from < edge.to;
}

/* The order of the edges that may follow one code: backward ones first, and then from the newest vertex back.
 */
static inline uint64_t code_edge_rank(code_edge edge)
{
    return edge_pack(is_forward(edge) ? 2U * MAX_QUERY_SIZE - edge.from : edge.to, edge.kind);
}

/* A zeroed one with its `kinds` is the lone vertex. Two vertices have at most one edge each way. */
typedef struct {
    const arc_kind *kinds;
    uint32_t edge_count, newest;
    code_edge edges[MAX_QUERY_EDGES];
    uint8_t parents[MAX_QUERY_SIZE];     /* In the search's tree. */
    uint32_t tree_kinds[MAX_QUERY_SIZE]; /* Of the arc from a vertex to its parent. */
    role_set neighbours[MAX_QUERY_SIZE];
    uint8_t degrees[MAX_QUERY_SIZE];
    kind_arc arcs[MAX_QUERY_SIZE][2 * MAX_QUERY_SIZE];
} dfs_code;

/* Whether its two ends have no such arc yet. */
bool code_can_take(const dfs_code *code, code_edge edge);

void code_push(dfs_code *code, code_edge edge);
void code_pop(dfs_code *code);
bool code_is_least(const dfs_code *code);

/* The tree's path from the first vertex to the newest, which alone may get further edges. */
role_set rightmost_path(const dfs_code *code);
