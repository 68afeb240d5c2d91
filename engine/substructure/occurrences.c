#include "engine/substructure/occurrences.h"

#include <stdlib.h>
#include <string.h>

#include "engine/runtime/host_memory.h"

#define NO_GRAPH UINT32_MAX

enum { FETCHED_AHEAD = 8 };

void leg_finder_free(leg_finder *finder)
{
    node_release(&finder->nodes, finder->node);
    node_cache_free(&finder->nodes);
    host_free(finder->candidates);
    host_free(finder->open_legs);
    host_free(finder->first_alike);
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

static gmine_status reserve_occurrences(leg_finder *f, uint64_t count)
{
    pattern_node *node = f->node;
    return count <= node->occurrence_capacity
               ? GMINE_OK
               : HOST_GROW(f->context, node->occurrences, node->occurrence_capacity, count);
}

/* The occurrences must be the next ones in the node. One more, which is above all, ends them. */
static gmine_status add_leg(leg_finder *f, pattern_leg leg)
{
    pattern_node *node = f->node;
    RETURN_IF_FAILED(node->leg_count < node->leg_capacity
                         ? GMINE_OK
                         : HOST_GROW(f->context, node->legs, node->leg_capacity, node->leg_count + 1));
    leg.first = f->occurrence_count;
    node->legs[node->leg_count++] = leg;
    f->occurrence_count += (uint64_t)leg.count + 1;
    RETURN_IF_FAILED(reserve_occurrences(f, f->occurrence_count));
    node->occurrences[f->occurrence_count - 1] = (occurrence){UINT32_MAX, UINT32_MAX, UINT32_MAX};
    return GMINE_OK;
}

/* Legs from the graphs */

/* A kind has at most one forward leg, which most candidates have. */
static uint32_t *first_alike(const leg_finder *f, code_edge edge)
{
    return f->first_alike + 2 * (uint64_t)edge.kind + is_forward(edge);
}

static gmine_status open_new_leg(leg_finder *f, code_edge edge, uint32_t *number)
{
    RETURN_IF_FAILED(HOST_GROW(f->context, f->open_legs, f->open_capacity, f->open_count + 1));
    f->open_legs[f->open_count++] = (open_leg){{.edge = edge}, NO_GRAPH, *first_alike(f, edge), LEG_UNTESTED};
    *number = *first_alike(f, edge) = (uint32_t)f->open_count;
    return GMINE_OK;
}

static inline gmine_status add_candidate(leg_finder *f, code_edge edge, occurrence found)
{
    uint32_t number = *first_alike(f, edge);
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

static void forget_open_legs(leg_finder *f)
{
    for (size_t i = 0; i < f->open_count; i++) {
        const open_leg *open = &f->open_legs[i];
        *first_alike(f, open->leg.edge) = 0;
    }
    f->open_count = f->candidate_count = 0;
}

/* Keeps the frequent ones. */
static gmine_status close_legs(leg_finder *f)
{
    for (size_t i = 0; i < f->open_count; i++) {
        open_leg *open = &f->open_legs[i];
        open->leg.first = f->occurrence_count;
        RETURN_IF_FAILED(open->leg.support >= f->min_support ? add_leg(f, open->leg) : GMINE_OK);
    }
    for (size_t i = 0; i < f->candidate_count; i++) {
        const leg_candidate *next = &f->candidates[i];
        pattern_leg *leg = &f->open_legs[next->leg].leg;
        if (leg->support >= f->min_support) {
            f->node->occurrences[leg->first++] = next->found;
        }
    }
    forget_open_legs(f);
    return GMINE_OK;
}

/* The pattern's vertex from `first` on that this slot plays in an occurrence of a node, or MAX_QUERY_SIZE. */
static unsigned vertex_played(const pattern_node *node, uint32_t index, uint32_t slot, unsigned first)
{
    for (; node->parent; node = node->parent) {
        const occurrence *last = occurrences_of(node->parent, node->own) + index;
        if (is_forward(node->own->edge) && node->own->edge.to < first) {
            return MAX_QUERY_SIZE;
        }
        if (last->head == slot) {
            return node->own->edge.to;
        }
        index = last->parent;
    }
    return index == slot ? 0 : MAX_QUERY_SIZE;
}

/* The same for all vertices. The state is asked first, since each step above misses the cache. */
static unsigned vertex_in_state(const occurrence_state *state, unsigned newest, const pattern_node *parent,
                                uint32_t index, uint32_t slot)
{
    unsigned known = state->bytes_differ ? min_u32(newest, REMEMBERED_ROLES) : 0;
    const uint8_t *found = memchr(state->low_bytes, (uint8_t)slot, known);
    return found ? (unsigned)(found - state->low_bytes) : vertex_played(parent, index, slot, known);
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

/* Whether some leg makes a least code, and has the support that the graphs so far must have given it. */
static bool has_hopeful_leg(leg_finder *f, dfs_code *code, uint64_t least_support)
{
    for (size_t i = 0; i < f->open_count; i++) {
        open_leg *open = &f->open_legs[i];
        if (open->leg.support >= least_support && open->standing == LEG_UNTESTED) {
            open->standing = may_be_least(code, open->leg.edge) ? LEG_LEAST : LEG_NOT_LEAST;
        }
        if (open->leg.support >= least_support && open->standing == LEG_LEAST) {
            return true;
        }
    }
    return false;
}

/* Gives the node the state of its next occurrence. */
static inline const occurrence_state *add_state(leg_finder *f, const pattern_node *parent,
                                                const pattern_leg *own)
{
    const occurrence *last = occurrences_of(parent, own) + f->state_count;
    occurrence_state *state = &f->node->states[f->state_count++];
    *state = parent->states[last->parent];
    state->slot_bits |= bit_of_slot(last->head);
    if (own->edge.to < REMEMBERED_ROLES) {
        state->low_bytes[own->edge.to] = (uint8_t)last->head;
    }
    return state;
}

/* An edge of a lower kind than the first would have started the code. A leg that does not make a least code
 * is of use only after one that does, so this gives up as soon as none of those can be frequent. */
static gmine_status read_newest_vertex(leg_finder *f, dfs_code *code, const pattern_node *parent,
                                       const pattern_leg *own)
{
    const kinded_graph *graph = f->graph;
    const occurrence *occurrences = occurrences_of(parent, own);
    uint32_t lowest_kind = code->edges->kind;
    uint32_t tree_kind = code->tree_kinds[code->newest];
    uint8_t newest = (uint8_t)code->newest;
    role_set path = rightmost_path(code);
    uint64_t graphs_left = own->support;
    for (uint32_t i = 0, present = NO_GRAPH; i < own->count; i++) {
        if (own->count - i > 2 * FETCHED_AHEAD) {
            const occurrence *ahead = occurrences + i + FETCHED_AHEAD;
            __builtin_prefetch(graph->offsets + ahead[FETCHED_AHEAD].head);
            __builtin_prefetch(parent->states + ahead[FETCHED_AHEAD].parent);
            __builtin_prefetch(graph->arcs + graph->offsets[ahead->head]);
        }
        occurrence last = occurrences[i];
        const occurrence_state *state = add_state(f, parent, own);
        if (state->graph != present) {
            if (graphs_left < f->min_support && !has_hopeful_leg(f, code, f->min_support - graphs_left)) {
                break;
            }
            present = state->graph;
            graphs_left--;
        }
        const kind_arc *end = graph->arcs + graph->offsets[last.head + 1];
        for (const kind_arc *arc = graph->arcs + graph->offsets[last.head]; arc < end; arc++) {
            if (arc->kind < lowest_kind || (arc->head == last.tail && arc->kind == tree_kind)) {
                continue;
            }
            unsigned played = state->slot_bits & bit_of_slot(arc->head)
                                  ? vertex_in_state(state, newest, parent, last.parent, arc->head)
                                  : MAX_QUERY_SIZE;
            if (played == MAX_QUERY_SIZE || has_role(path, played)) {
                code_edge edge = {arc->kind, newest,
                                  (uint8_t)(played == MAX_QUERY_SIZE ? newest + 1U : played)};
                RETURN_IF_FAILED(add_candidate(f, edge, (occurrence){i, last.head, arc->head}));
            }
        }
    }
    if (has_hopeful_leg(f, code, f->min_support)) {
        return close_legs(f);
    }
    forget_open_legs(f);
    return GMINE_OK;
}

/* Legs from the parent's */

/* A leg that repeats the last edge gives a second leaf beside its head. Both stay leaves, since a least code
 * would have grown the first. So they are twins, and one order of their images stands for both. */
static bool is_twin_leg(const pattern_node *parent, const pattern_leg *own)
{
    return parent->parent && is_forward(own->edge) && is_forward(parent->own->edge) &&
           own->edge.from == parent->own->edge.from && own->edge.kind == parent->own->edge.kind;
}

/* Where a join stands. */
typedef struct {
    const occurrence *first, *mine, *my_end, *theirs;
    const occurrence *twins; /* Those of the parent's last edge if mine is its twin, or NULL. */
    uint64_t written;
    bool is_forward; /* My leg. Their head must then differ from its own. */
} leg_join;

/* Goes on through one graph, or until the node may run out of room. Returns whether the graph is done. */
static bool join_in_graph(const leg_finder *f, leg_join *join, uint32_t graph_end, uint64_t enough)
{
    occurrence *joined = f->node->occurrences;
    uint64_t room = f->node->occurrence_capacity - f->graph->longest_list;
    const occurrence *mine = join->mine;
    const occurrence *theirs = join->theirs;
    uint64_t written = join->written;
    for (; mine->head < graph_end && written < room; mine++) {
        occurrence own = *mine;
        if (join->twins && own.head < join->twins[own.parent].head) {
            continue;
        }
        uint32_t taken = join->is_forward ? own.head : NO_VERTEX;
        while (theirs->parent < own.parent) {
            theirs++;
        }
        for (const occurrence *next = theirs; next->parent == own.parent && written < enough; next++) {
            joined[written] = (occurrence){(uint32_t)(mine - join->first), next->tail, next->head};
            written += next->head != taken;
        }
    }
    join->mine = mine;
    join->theirs = theirs;
    join->written = written;
    return mine->head >= graph_end;
}

static gmine_status join_legs(leg_finder *f, const pattern_node *parent, const pattern_leg *own,
                              const pattern_leg *other, code_edge edge)
{
    const occurrence *mine = occurrences_of(parent, own);
    leg_join join = {mine,
                     mine,
                     mine + own->count,
                     occurrences_of(parent, other),
                     is_twin_leg(parent, own) ? occurrences_of(parent->parent, parent->own) : NULL,
                     f->occurrence_count,
                     is_forward(own->edge)};
    uint32_t support = own->support;
    while (join.mine < join.my_end && support >= f->min_support) {
        uint32_t graph_end = f->graph->graph_ends[join.mine->head];
        uint64_t before = join.written;
        do {
            RETURN_IF_FAILED(reserve_occurrences(f, join.written + f->graph->longest_list + 2));
        } while (!join_in_graph(f, &join, graph_end, f->keeps_all ? UINT64_MAX : before + 1));
        support -= join.written == before;
    }
    uint64_t count = join.written - f->occurrence_count;
    RETURN_IF_FAILED(count > UINT32_MAX ? too_many(f) : GMINE_OK);
    return support >= f->min_support ? add_leg(f, (pattern_leg){edge, support, (uint32_t)count, 0})
                                     : GMINE_OK;
}

/* A least code takes the legs in their order, so an earlier one can no longer follow. */
static gmine_status join_later_legs(leg_finder *f, dfs_code *code, const pattern_node *parent,
                                    const pattern_leg *own)
{
    const arc_kind *kinds = f->graph->kinds;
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
    f->node = NULL;
    if (!node->leg_count) {
        node_release(&f->nodes, node);
        return NULL;
    }
    return node;
}

static gmine_status start_node(leg_finder *f, uint32_t state_count, uint64_t edge_count)
{
    f->keeps_all = edge_count + 1 < f->max_edges;
    f->occurrence_count = f->state_count = 0;
    RETURN_IF_FAILED(f->first_alike
                         ? GMINE_OK
                         : HOST_ALLOCATE(f->context, f->first_alike, 2 * (uint64_t)f->graph->kind_count));
    return node_create(&f->nodes, state_count, &f->node);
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
    RETURN_IF_FAILED(start_node(finder, own->count, code->edge_count));
    bool may_grow = is_forward(own->edge) && !is_twin_leg(parent, own);
    RETURN_IF_FAILED(may_grow ? read_newest_vertex(finder, code, parent, own) : GMINE_OK);
    RETURN_IF_FAILED(join_later_legs(finder, code, parent, own));
    while (finder->node->leg_count && finder->state_count < own->count) {
        (void)add_state(finder, parent, own);
    }
    *node = finish_node(finder);
    if (*node) {
        node_hold(parent);
        (*node)->parent = parent;
        (*node)->own = own;
    }
    return GMINE_OK;
}
