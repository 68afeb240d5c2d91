#include "engine/substructure/occurrences.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/host_memory.h"

#define NO_GRAPH UINT32_MAX

void node_hold(pattern_node *node)
{
    __atomic_add_fetch(&node->holders, 1, __ATOMIC_RELAXED);
}

static void keep_as_spare(leg_finder *finder, pattern_node *node)
{
    node->parent = finder->spare_nodes;
    finder->spare_nodes = node;
}

void node_release(leg_finder *finder, pattern_node *node)
{
    while (node && !__atomic_sub_fetch(&node->holders, 1, __ATOMIC_ACQ_REL)) {
        pattern_node *parent = node->parent;
        keep_as_spare(finder, node);
        node = parent;
    }
}

void leg_finder_free(leg_finder *finder)
{
    if (finder->node) {
        keep_as_spare(finder, finder->node);
    }
    for (pattern_node *node = finder->spare_nodes, *next = NULL; node; node = next) {
        next = node->parent;
        host_free(node->states);
        host_free(node->legs);
        host_free(node->occurrences);
        host_free(node);
    }
    host_free(finder->candidates);
    host_free(finder->open_legs);
    host_free(finder->first_of_kind);
}

static uint64_t bit_of_slot(uint32_t slot)
{
    return (uint64_t)1 << slot % 64;
}

static gmine_status too_many(const leg_finder *f)
{
    return SET_ERROR(f->context, GMINE_ERROR_MEMORY,
                     "a pattern has over 2^32 mappings, which frequent cannot keep; lower --max-edges");
}

/* The occurrences must be the next ones in the node. */
static gmine_status add_leg(leg_finder *f, pattern_leg leg)
{
    pattern_node *node = f->node;
    RETURN_IF_FAILED(node->leg_count < node->leg_capacity
                         ? GMINE_OK
                         : HOST_GROW(f->context, node->legs, node->leg_capacity, node->leg_count + 1));
    leg.first = f->occurrence_count;
    node->legs[node->leg_count++] = leg;
    f->occurrence_count += leg.count;
    return GMINE_OK;
}

static gmine_status reserve_occurrences(leg_finder *f, uint64_t count)
{
    pattern_node *node = f->node;
    return count <= node->occurrence_capacity
               ? GMINE_OK
               : HOST_GROW(f->context, node->occurrences, node->occurrence_capacity, count);
}

/* Legs from the graphs */

static gmine_status open_new_leg(leg_finder *f, code_edge edge, uint32_t *number)
{
    RETURN_IF_FAILED(HOST_GROW(f->context, f->open_legs, f->open_capacity, f->open_count + 1));
    f->open_legs[f->open_count++] = (open_leg){{.edge = edge}, NO_GRAPH, f->first_of_kind[edge.kind]};
    *number = f->first_of_kind[edge.kind] = (uint32_t)f->open_count;
    return GMINE_OK;
}

static inline gmine_status add_candidate(leg_finder *f, code_edge edge, occurrence found)
{
    uint32_t number = f->first_of_kind[edge.kind];
    while (number && f->open_legs[number - 1].leg.edge.to != edge.to) {
        number = f->open_legs[number - 1].next;
    }
    RETURN_IF_FAILED(number ? GMINE_OK : open_new_leg(f, edge, &number));
    open_leg *open = &f->open_legs[number - 1];
    uint32_t graph = f->node->states[found.parent].graph;
    if (graph == open->last_graph && !f->keeps_all) {
        return GMINE_OK;
    }
    open->leg.support += graph != open->last_graph;
    open->last_graph = graph;
    RETURN_IF_FAILED(
        f->candidate_count < f->candidate_capacity
            ? GMINE_OK
            : HOST_GROW(f->context, f->candidates, f->candidate_capacity, f->candidate_count + 1));
    f->candidates[f->candidate_count++] = (leg_candidate){found, number - 1};
    return ++open->leg.count ? GMINE_OK : too_many(f);
}

/* Keeps the frequent ones. */
static gmine_status close_legs(leg_finder *f)
{
    for (open_leg *open = f->open_legs; open < f->open_legs + f->open_count; open++) {
        f->first_of_kind[open->leg.edge.kind] = 0;
        open->leg.first = f->occurrence_count;
        RETURN_IF_FAILED(open->leg.support >= f->min_support ? add_leg(f, open->leg) : GMINE_OK);
    }
    RETURN_IF_FAILED(reserve_occurrences(f, f->occurrence_count + 1));
    for (const leg_candidate *next = f->candidates; next < f->candidates + f->candidate_count; next++) {
        pattern_leg *leg = &f->open_legs[next->leg].leg;
        if (leg->support >= f->min_support) {
            f->node->occurrences[leg->first++] = next->found;
        }
    }
    f->open_count = f->candidate_count = 0;
    return GMINE_OK;
}

/* The pattern's vertex that this slot plays in an occurrence of a node, or MAX_QUERY_SIZE. */
static unsigned vertex_played(const pattern_node *node, uint32_t index, uint32_t slot)
{
    for (; node->parent; node = node->parent) {
        const occurrence *last = occurrences_of(node->parent, node->own) + index;
        if (last->head == slot) {
            return node->own->edge.to;
        }
        index = last->parent;
    }
    return index == slot ? 0 : MAX_QUERY_SIZE;
}

/* The same if the state tells it, since each step above misses the cache; or else MAX_QUERY_SIZE. */
static unsigned vertex_remembered(const occurrence_state *state, unsigned newest, uint32_t slot)
{
    const uint8_t *found = state->bytes_differ
                               ? memchr(state->low_bytes, (uint8_t)slot, min_u32(newest, REMEMBERED_ROLES))
                               : NULL;
    return found ? (unsigned)(found - state->low_bytes) : MAX_QUERY_SIZE;
}

/* An edge of a lower kind than the first would have started the code. */
static gmine_status read_newest_vertex(leg_finder *f, const dfs_code *code, const pattern_node *parent,
                                       const pattern_leg *own)
{
    const kinded_graph *graph = f->graph;
    const occurrence *occurrences = occurrences_of(parent, own);
    uint32_t lowest_kind = code->edges->kind;
    uint32_t tree_kind = code->tree_kinds[code->newest];
    uint8_t newest = (uint8_t)code->newest;
    role_set path = rightmost_path(code);
    for (uint32_t i = 0; i < own->count; i++) {
        occurrence last = occurrences[i];
        const kind_arc *end = graph->arcs + graph->offsets[last.head + 1];
        for (const kind_arc *arc = graph->arcs + graph->offsets[last.head]; arc < end; arc++) {
            if (arc->kind < lowest_kind || (arc->head == last.tail && arc->kind == tree_kind)) {
                continue;
            }
            unsigned played = MAX_QUERY_SIZE;
            if (f->node->states[i].slot_bits & bit_of_slot(arc->head)) {
                played = vertex_remembered(&f->node->states[i], newest, arc->head);
                played = played < MAX_QUERY_SIZE ? played : vertex_played(parent, last.parent, arc->head);
            }
            if (played == MAX_QUERY_SIZE || has_role(path, played)) {
                code_edge edge = {arc->kind, newest,
                                  (uint8_t)(played == MAX_QUERY_SIZE ? newest + 1U : played)};
                RETURN_IF_FAILED(add_candidate(f, edge, (occurrence){i, last.head, arc->head}));
            }
        }
    }
    return close_legs(f);
}

/* Legs from the parent's */

static gmine_status join_legs(leg_finder *f, const pattern_node *parent, const pattern_leg *own,
                              const pattern_leg *other, code_edge edge)
{
    const occurrence *mine = occurrences_of(parent, own);
    const occurrence *theirs = occurrences_of(parent, other);
    const occurrence *their_end = theirs + other->count;
    bool may_clash = is_forward(own->edge);
    uint64_t end = f->occurrence_count;
    uint32_t support = 0;
    uint32_t missed = 0; /* Graphs that have the pattern, and not this leg. */
    bool has_leg = true; /* In the present graph. */
    for (uint32_t i = 0, graph = NO_GRAPH; i < own->count; i++) {
        if (f->node->states[i].graph != graph) {
            missed += !has_leg;
            if (own->support - missed < f->min_support) {
                return GMINE_OK;
            }
            graph = f->node->states[i].graph;
            has_leg = false;
        }
        while (theirs < their_end && theirs->parent < mine[i].parent) {
            theirs++;
        }
        for (const occurrence *next = theirs;
             next < their_end && next->parent == mine[i].parent && (f->keeps_all || !has_leg); next++) {
            if (!may_clash || next->head != mine[i].head) {
                RETURN_IF_FAILED(reserve_occurrences(f, end + 1));
                f->node->occurrences[end++] = (occurrence){i, next->tail, next->head};
                support += !has_leg;
                has_leg = true;
            }
        }
    }
    uint64_t count = end - f->occurrence_count;
    RETURN_IF_FAILED(count > UINT32_MAX ? too_many(f) : GMINE_OK);
    return support >= f->min_support ? add_leg(f, (pattern_leg){edge, support, (uint32_t)count, 0})
                                     : GMINE_OK;
}

/* One that would pass the size limit may be, for all that is known. */
static bool may_be_least(dfs_code *code, code_edge edge)
{
    if (edge.to == MAX_QUERY_SIZE || !code_can_take(code, edge)) {
        return edge.to == MAX_QUERY_SIZE;
    }
    code_push(code, edge);
    bool is_least = code_is_least(code);
    code_pop(code);
    return is_least;
}

/* A least code takes the legs in their order, so an earlier one can no longer follow. For the same reason, a
 * leg that does not make a least code is of use only after one that does. */
static gmine_status join_later_legs(leg_finder *f, dfs_code *code, const pattern_node *parent,
                                    const pattern_leg *own)
{
    const arc_kind *kinds = f->graph->kinds;
    bool has_least = false;
    for (uint32_t i = 0; i < f->node->leg_count && !has_least; i++) {
        has_least = may_be_least(code, f->node->legs[i].edge);
    }
    f->node->leg_count = has_least ? f->node->leg_count : 0;
    for (const pattern_leg *other = own + !is_forward(own->edge); other < parent->legs + parent->leg_count;
         other++) {
        code_edge edge = other->edge;
        edge.to = is_forward(edge) ? (uint8_t)(code->newest + 1) : edge.to;
        bool may_meet = parent->parent || kinds[edge.kind].tail_label == kinds[own->edge.kind].tail_label;
        RETURN_IF_FAILED(may_meet && (f->node->leg_count || may_be_least(code, edge))
                             ? join_legs(f, parent, own, other, edge)
                             : GMINE_OK);
    }
    return GMINE_OK;
}

static int compare_legs(const void *a, const void *b)
{
    return edge_compare(code_edge_rank(((const pattern_leg *)a)->edge),
                        code_edge_rank(((const pattern_leg *)b)->edge));
}

/* NULL if it has no leg. */
static pattern_node *finish_node(leg_finder *f)
{
    pattern_node *node = f->node;
    if (node->leg_count > 1) {
        qsort(node->legs, node->leg_count, sizeof *node->legs, compare_legs);
    }
    for (; node->leg_count && node->legs[node->leg_count - 1].edge.to == MAX_QUERY_SIZE; node->leg_count--) {
        f->has_met_size_limit = true;
    }
    if (!node->leg_count) {
        return NULL;
    }
    node->parent = NULL;
    node->holders = 1;
    f->node = NULL;
    return node;
}

static gmine_status start_node(leg_finder *f, uint64_t state_count, uint64_t edge_count)
{
    f->keeps_all = edge_count + 1 < f->max_edges;
    f->occurrence_count = 0;
    RETURN_IF_FAILED(f->first_of_kind ? GMINE_OK
                                      : HOST_ALLOCATE(f->context, f->first_of_kind, f->graph->kind_count));
    if (!f->node && f->spare_nodes) {
        f->node = f->spare_nodes;
        f->spare_nodes = f->node->parent;
    }
    RETURN_IF_FAILED(f->node ? GMINE_OK : HOST_ALLOCATE(f->context, f->node, 1));
    f->node->leg_count = 0;
    return HOST_GROW(f->context, f->node->states, f->node->state_capacity, state_count);
}

gmine_status find_first_legs(leg_finder *finder, const graph_collection *collection, pattern_node **root)
{
    const kinded_graph *graph = finder->graph;
    RETURN_IF_FAILED(start_node(finder, graph->slot_count, 0));
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        uint32_t member = graph_of_slot(collection, slot);
        uint64_t size = collection->first_slots[member + 1] - collection->first_slots[member];
        finder->node->states[slot] =
            (occurrence_state){bit_of_slot(slot), member, size <= UINT8_MAX, {(uint8_t)slot}};
        for (const kind_arc *arc = graph->arcs + graph->offsets[slot];
             arc < graph->arcs + graph->offsets[slot + 1]; arc++) {
            RETURN_IF_FAILED(
                add_candidate(finder, (code_edge){arc->kind, 0, 1}, (occurrence){slot, slot, arc->head}));
        }
    }
    RETURN_IF_FAILED(close_legs(finder));
    *root = finish_node(finder);
    return GMINE_OK;
}

gmine_status find_legs(leg_finder *finder, dfs_code *code, pattern_node *parent, const pattern_leg *own,
                       pattern_node **node)
{
    const occurrence *occurrences = occurrences_of(parent, own);
    RETURN_IF_FAILED(start_node(finder, own->count, code->edge_count));
    for (uint32_t i = 0; i < own->count; i++) {
        finder->node->states[i] = parent->states[occurrences[i].parent];
        finder->node->states[i].slot_bits |= bit_of_slot(occurrences[i].head);
        if (own->edge.to < REMEMBERED_ROLES) {
            finder->node->states[i].low_bytes[own->edge.to] = (uint8_t)occurrences[i].head;
        }
    }
    RETURN_IF_FAILED(is_forward(own->edge) ? read_newest_vertex(finder, code, parent, own) : GMINE_OK);
    RETURN_IF_FAILED(join_later_legs(finder, code, parent, own));
    *node = finish_node(finder);
    if (*node) {
        node_hold(parent);
        (*node)->parent = parent;
        (*node)->own = own;
    }
    return GMINE_OK;
}
