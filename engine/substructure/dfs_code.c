#include "engine/substructure/dfs_code.h"

bool code_can_take(const dfs_code *code, code_edge edge)
{
    const kind_arc *arcs = code->arcs[edge.from];
    for (unsigned i = 0; !is_forward(edge) && i < code->degrees[edge.from]; i++) {
        if (arcs[i].head == edge.to && code->kinds[arcs[i].kind].arcs & code->kinds[edge.kind].arcs) {
            return false;
        }
    }
    return true;
}

static void add_arc(dfs_code *code, unsigned tail, unsigned head, uint32_t kind)
{
    code->arcs[tail][code->degrees[tail]++] = (kind_arc){head, kind};
    code->neighbours[tail] |= role_bit(head);
}

void code_push(dfs_code *code, code_edge edge)
{
    code->edges[code->edge_count++] = edge;
    add_arc(code, edge.from, edge.to, edge.kind);
    add_arc(code, edge.to, edge.from, code->kinds[edge.kind].reverse);
    if (is_forward(edge)) {
        code->newest = edge.to;
        code->parents[edge.to] = edge.from;
        code->tree_kinds[edge.to] = code->kinds[edge.kind].reverse;
    }
}

static void drop_last_arc(dfs_code *code, unsigned tail)
{
    code->degrees[tail]--;
    code->neighbours[tail] = 0;
    for (unsigned i = 0; i < code->degrees[tail]; i++) {
        code->neighbours[tail] |= role_bit(code->arcs[tail][i].head);
    }
}

void code_pop(dfs_code *code)
{
    code_edge edge = code->edges[--code->edge_count];
    drop_last_arc(code, edge.from);
    drop_last_arc(code, edge.to);
    code->newest -= is_forward(edge);
}

role_set rightmost_path(const dfs_code *code)
{
    role_set path = 1;
    for (unsigned vertex = code->newest; vertex; vertex = code->parents[vertex]) {
        path |= role_bit(vertex);
    }
    return path;
}

/* Another search of the pattern, which so far has the same code. */
typedef struct {
    const dfs_code *code;
    uint8_t vertices[MAX_QUERY_SIZE]; /* By the number that it gives them, */
    uint8_t numbers[MAX_QUERY_SIZE];  /* and the other way round. */
} rival_search;

/* The rank of the least backward edge from its newest vertex that is at least `least`; UINT64_MAX if none is.
 */
static uint64_t next_backward(const rival_search *rival, role_set visited, unsigned newest, uint64_t least)
{
    const dfs_code *code = rival->code;
    unsigned vertex = rival->vertices[newest];
    uint64_t tree_edge = edge_pack(code->parents[newest], code->tree_kinds[newest]);
    uint64_t next = UINT64_MAX;
    for (const kind_arc *arc = code->arcs[vertex]; arc < code->arcs[vertex] + code->degrees[vertex]; arc++) {
        uint64_t rank = edge_pack(rival->numbers[arc->head], arc->kind);
        next =
            has_role(visited, arc->head) && rank >= least && rank != tree_edge ? min_u64(next, rank) : next;
    }
    return next;
}

/* The search has just reached its vertex `newest`, by the edge before `place`. */
static bool can_undercut(rival_search *rival, role_set visited, unsigned newest, unsigned place)
{
    const dfs_code *code = rival->code;
    for (uint64_t least = 0; place < code->edge_count; place++) {
        uint64_t own = code_edge_rank(code->edges[place]);
        uint64_t backward = next_backward(rival, visited, newest, least);
        if (backward == UINT64_MAX && is_forward(code->edges[place])) {
            break;
        }
        if (backward != own) {
            return backward < own;
        }
        least = backward + 1;
    }
    if (place == code->edge_count) {
        return false;
    }
    code_edge edge = code->edges[place];
    for (unsigned deeper = newest; deeper != edge.from; deeper = code->parents[deeper]) {
        if (code->neighbours[rival->vertices[deeper]] & ~visited) {
            return true;
        }
    }
    const kind_arc *arcs = code->arcs[rival->vertices[edge.from]];
    const kind_arc *end = arcs + code->degrees[rival->vertices[edge.from]];
    for (const kind_arc *arc = arcs; arc < end; arc++) {
        if (!has_role(visited, arc->head) && arc->kind < edge.kind) {
            return true;
        }
    }
    /* Leaves of one kind are twins, so one stands for all. */
    bool has_tried_leaf = false;
    for (const kind_arc *arc = arcs; arc < end; arc++) {
        bool is_leaf = code->degrees[arc->head] == 1;
        if (!has_role(visited, arc->head) && arc->kind == edge.kind && !(is_leaf && has_tried_leaf)) {
            has_tried_leaf |= is_leaf;
            rival->vertices[edge.to] = (uint8_t)arc->head;
            rival->numbers[arc->head] = edge.to;
            if (can_undercut(rival, visited | role_bit(arc->head), edge.to, place + 1)) {
                return true;
            }
        }
    }
    return false;
}

bool code_is_least(const dfs_code *code)
{
    rival_search rival = {.code = code};
    uint32_t first = code->edges->kind;
    for (const code_edge *edge = code->edges; edge < code->edges + code->edge_count; edge++) {
        for (unsigned turns = 0; turns < 2 && edge->kind <= (first | 1U); turns++) {
            uint32_t kind = turns ? code->kinds[edge->kind].reverse : edge->kind;
            uint8_t ends[] = {turns ? edge->to : edge->from, turns ? edge->from : edge->to};
            for (uint8_t i = 0; i < 2; i++) {
                rival.vertices[i] = ends[i];
                rival.numbers[ends[i]] = i;
            }
            if (kind < first ||
                (kind == first && can_undercut(&rival, role_bit(ends[0]) | role_bit(ends[1]), 1, 1))) {
                return false;
            }
        }
    }
    return true;
}
