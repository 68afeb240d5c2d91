/* One step of expansion for one embedding: which candidates it has, and what each becomes.
 *
 * A canonical step reaches each connected set once, by Arabesque's rule (Teixeira et al., SOSP 2015): a new
 * vertex must lie above the first vertex, and above all that came after its own first neighbour. Edges
 * follow the same rule, compared as packed edges. */
#pragma once

#include "engine/expand/embedding.h"
#include "prims/binary_search.h"

typedef enum {
    STEP_START,  /* Every vertex is a candidate. */
    STEP_VERTEX, /* Adds a vertex, with all its edges to the embedding. */
    STEP_EDGE,   /* Adds one edge, and a vertex if its end is new. Always canonical. */
    STEP_KEEP    /* Adds nothing; it lets rows that are already written be aggregated. */
} step_kind;

/* The masks have a bit for each position. */
typedef struct {
    step_kind kind;
    bool canonical;
    bool directed; /* Whether shapes record direction. */
    bool labelled;
    uint32_t label;
    uint8_t adjacent, not_adjacent;
    uint8_t arc_from, arc_to; /* Also set in `adjacent`. */
    uint8_t above, below;
    /* Only for a canonical last step with no other condition, whose result is counted by shape alone. */
    bool skips_longest_list;
} expansion_step;

HOST_DEVICE bool has_position(unsigned mask, unsigned position)
{
    return mask >> position & 1U;
}

HOST_DEVICE void bound_vertices(embedding *e, const expansion_step *step)
{
    uint64_t least = step->canonical ? e->at[0].vertex + (uint64_t)1 : 0;
    for (unsigned p = 0; p < e->size; p++) {
        least = has_position(step->above, p) ? max_u64(least, e->at[p].vertex + (uint64_t)1) : least;
    }
    for (unsigned p = e->size; p--;) {
        e->at[p].least = least;
        least = step->canonical ? max_u64(least, e->at[p].vertex + (uint64_t)1) : least;
    }
}

/* Going back in time, the last row to name a position is the one that brought its vertex. */
HOST_DEVICE void bound_edges(embedding *e, const table_view *table, unsigned level, uint64_t index)
{
    packed_edge highest = edge_pack(e->at[0].vertex, level ? e->at[1].vertex : e->at[0].vertex);
    e->at[0].least = highest + 1;
    for (; level; level--) {
        const embedding_row *row = &table->rows[level][index];
        packed_edge added = edge_order_ends(edge_pack(e->at[row->from].vertex, row->vertex));
        e->at[row->position].least = e->at[0].least = highest + 1;
        highest = edge_compare(added, highest) > 0 ? added : highest;
        index = row->parent;
    }
}

/* In the degree order, the lowest vertex has the shortest list and the highest the longest. */
HOST_DEVICE void choose_lists(embedding *e, const expansion_step *step)
{
    unsigned shortest = step->adjacent ? lowest_one(step->adjacent) : 0;
    unsigned longest = 0;
    for (unsigned p = 0; p < e->size; p++) {
        shortest = has_position(step->adjacent, p) && e->at[p].vertex < e->at[shortest].vertex ? p : shortest;
        longest = e->at[p].vertex > e->at[longest].vertex ? p : longest;
    }
    e->unread = (uint8_t)(step->skips_longest_list ? longest : (unsigned)MAX_PATTERN_SIZE);
    unsigned all = step->kind == STEP_KEEP ? 0 : (1U << e->size) - 1;
    e->read =
        (uint8_t)(step->adjacent ? 1U << shortest : all & ~(unsigned)step->not_adjacent & ~(1U << e->unread));
}

/* Whether candidate 0 stands for something that is counted without reading a list. */
HOST_DEVICE bool has_free_candidate(const expansion_step *step)
{
    return step->skips_longest_list || step->kind == STEP_KEEP;
}

/* Loads a row and trims each list to the candidates in it. Returns their number. */
HOST_DEVICE uint64_t embedding_prepare(embedding *e, const csr_view *graph, const table_view *table,
                                       unsigned level, uint64_t index, const expansion_step *step)
{
    embedding_load(e, table, level, index);
    if (step->kind == STEP_EDGE) {
        bound_edges(e, table, level, index);
    } else {
        bound_vertices(e, step);
    }
    choose_lists(e, step);
    uint32_t ceiling = NO_VERTEX;
    for (unsigned p = 0; p < e->size; p++) {
        ceiling = has_position(step->below, p) ? min_u32(ceiling, e->at[p].vertex) : ceiling;
    }
    uint64_t candidates = has_free_candidate(step);
    for (unsigned p = 0; p < e->size; p++) {
        embedded_vertex *at = &e->at[p];
        at->list = graph->offsets[at->vertex];
        at->degree = degree_of(graph, at->vertex);
        at->first = at->count = 0;
        if (has_position(e->read, p) || p == e->unread) {
            /* The other lists must show every candidate of the unread one that they share. */
            uint64_t least = step->skips_longest_list ? e->at[max_u32(p, e->unread)].least : at->least;
            least = step->kind == STEP_EDGE ? e->at[0].vertex : least;
            const uint32_t *list = graph->neighbours + at->list;
            uint32_t end = step->below ? lower_bound_in_list(list, at->degree, ceiling) : at->degree;
            at->first = lower_bound_in_list(list, end, (uint32_t)least);
            at->count = p == e->unread ? 0 : end - at->first;
            candidates += at->count;
        }
    }
    return candidates;
}

typedef struct {
    bool valid;
    bool taken_from_unread; /* unread_count() includes it, wrongly. */
    uint8_t position;
    shape_bits shape;
} extension;

HOST_DEVICE unsigned link_at(const csr_view *graph, const expansion_step *step, uint64_t place)
{
    return step->directed ? graph->directions[place] : (unsigned)(ARC_FORWARD | ARC_BACKWARD);
}

HOST_DEVICE extension extend_by_edge(const embedding *e, const csr_view *graph, const expansion_step *step,
                                     unsigned from, uint32_t vertex, uint64_t place)
{
    unsigned to = 0;
    while (to < e->size && e->at[to].vertex != vertex) {
        to++;
    }
    extension result = {false, false, (uint8_t)to, 0};
    /* An edge between two embedded vertices is taken from the earlier one. */
    if (from < to && to < MAX_PATTERN_SIZE && !shape_link(e->shape, from, to)) {
        result.valid =
            edge_compare(edge_order_ends(edge_pack(e->at[from].vertex, vertex)), e->at[from].least) >= 0;
        result.shape = e->shape | (shape_bits)link_at(graph, step, place) << shape_shift(from, to);
    }
    return result;
}

HOST_DEVICE bool link_is_allowed(const expansion_step *step, unsigned position, unsigned link)
{
    unsigned arcs = (has_position(step->arc_from, position) ? (unsigned)ARC_FORWARD : 0U) |
                    (has_position(step->arc_to, position) ? (unsigned)ARC_BACKWARD : 0U);
    return link ? !has_position(step->not_adjacent, position) && !(arcs & ~link)
                : !has_position(step->adjacent, position);
}

/* The candidate is known to be apart from the positions in `apart`: neither there, nor joined to them. */
HOST_DEVICE extension extend_by_vertex(const embedding *e, const csr_view *graph, const expansion_step *step,
                                       unsigned from, uint32_t vertex, uint64_t place, unsigned apart)
{
    extension result = {false, false, e->size, 0};
    if (step->labelled && graph->labels[vertex] != step->label) {
        return result;
    }
    unsigned links = 0;
    for (unsigned p = 0; p < e->size; p++) {
        const embedded_vertex *at = &e->at[p];
        unsigned link = 0;
        if (p == from) {
            link = link_at(graph, step, place);
        } else if (!has_position(apart, p)) {
            const uint32_t *list = graph->neighbours + at->list;
            uint32_t below = lower_bound_in_list(list, at->degree - 1, vertex);
            link = list[below] == vertex ? link_at(graph, step, at->list + below) : 0;
            /* A vertex in several lists is taken from the first that is read. */
            if (vertex == at->vertex || (link && p < from && has_position(e->read, p))) {
                return result;
            }
        }
        if ((step->adjacent | step->not_adjacent) && !link_is_allowed(step, p, link)) {
            return result;
        }
        links |= link << 2 * p;
    }
    result.valid = vertex >= e->at[lowest_one(links) / 2].least;
    result.taken_from_unread =
        e->unread < e->size && links >> 2 * e->unread & 3U && vertex >= e->at[e->unread].least;
    result.shape = e->shape | (shape_bits)links << shape_shift(0, e->size);
    return result;
}

/* `vertex` is graph->neighbours[place], a candidate in the list of position `from`. */
HOST_DEVICE extension extend(const embedding *e, const csr_view *graph, const expansion_step *step,
                             unsigned from, uint32_t vertex, uint64_t place, unsigned apart)
{
    return step->kind == STEP_EDGE ? extend_by_edge(e, graph, step, from, vertex, place)
                                   : extend_by_vertex(e, graph, step, from, vertex, place, apart);
}

/* The shape with one more vertex, which has an undirected edge to this position alone. */
HOST_DEVICE shape_bits leaf_shape(const embedding *e, unsigned position)
{
    return e->shape | (shape_bits)(ARC_FORWARD | ARC_BACKWARD) << shape_shift(position, e->size);
}

/* The shape that the free candidate stands for. */
HOST_DEVICE shape_bits free_shape(const embedding *e)
{
    return e->unread < e->size ? leaf_shape(e, e->unread) : e->shape;
}

/* How often it occurs, before the extensions that are taken_from_unread are subtracted. */
HOST_DEVICE uint32_t unread_count(const embedding *e)
{
    if (e->unread >= e->size) {
        return 1;
    }
    const embedded_vertex *unread = &e->at[e->unread];
    uint32_t count = unread->degree - unread->first;
    for (unsigned p = 0; p < e->size; p++) {
        count -= p != e->unread && shape_link(e->shape, p, e->unread) && e->at[p].vertex >= unread->least;
    }
    return count;
}

/* Makes the row for one of an embedding's candidates, and returns whether it is valid. */
HOST_DEVICE bool write_candidate(const embedding *e, const csr_view *graph, const expansion_step *step,
                                 uint64_t parent, uint64_t candidate, embedding_row *row)
{
    unsigned from = 0;
    for (; candidate >= e->at[from].count; from++) {
        candidate -= e->at[from].count;
    }
    uint64_t place = e->at[from].list + e->at[from].first + candidate;
    uint32_t vertex = graph->neighbours[place];
    extension grown = extend(e, graph, step, from, vertex, place, 0);
    embedding_row written = {parent, grown.shape, vertex, grown.position, (uint8_t)from};
    *row = written;
    return grown.valid;
}

HOST_DEVICE bool write_start(const csr_view *graph, const expansion_step *step, uint64_t vertex,
                             embedding_row *row)
{
    embedding_row written = {0, 0, (uint32_t)vertex, 0, 0};
    *row = written;
    return !step->labelled || graph->labels[vertex] == step->label;
}
