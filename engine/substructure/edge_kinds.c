#include "engine/substructure/edge_kinds.h"

#include <stdlib.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/pattern/query.h"
#include "engine/pattern/tally.h"
#include "engine/runtime/host_memory.h"

enum { VERTICES_BETWEEN_POLLS = 1 << 12, BOTH_ARCS = ARC_FORWARD | ARC_BACKWARD };

/* An edge with one label and one direction. */
typedef struct {
    uint32_t slots[2];
    uint32_t pair; /* A row of the tally. */
} kinded_edge;

typedef struct {
    const gmine_graph *graph;
    bool directed;
    csr_view lists;
    pattern_tally pairs; /* Of kinds, each as the two vertices of a pattern whose `arcs` hold the rest. */
    kinded_edge *edges;
    uint64_t edge_count, capacity;
} kind_census;

/* An arc is seen from its tail, and an edge from the end with the lower label. */
static gmine_status add_edge(kind_census *c, uint32_t u, uint32_t v, uint32_t label)
{
    const gmine_graph *graph = c->graph;
    bool turns = !c->directed && graph->labels && graph->labels[u] > graph->labels[v];
    uint32_t ends[] = {turns ? v : u, turns ? u : v};
    pattern_id pair = {.arcs = label, .size = 2};
    for (unsigned end = 0; graph->labels && end < 2; end++) {
        pair.labels[end] = graph->labels[ends[end]];
    }
    RETURN_IF_FAILED(tally_add(graph->context, &c->pairs, &pair, 1));
    RETURN_IF_FAILED(HOST_GROW(graph->context, c->edges, c->capacity, c->edge_count + 1));
    c->edges[c->edge_count++] = (kinded_edge){{graph->slots[ends[0]], graph->slots[ends[1]]},
                                              (uint32_t)(tally_find(&c->pairs, &pair) - c->pairs.rows)};
    return GMINE_OK;
}

static gmine_status add_item(kind_census *c, uint32_t lower, uint32_t higher, uint32_t label, unsigned arcs)
{
    RETURN_IF_FAILED(!c->directed || arcs & ARC_FORWARD ? add_edge(c, lower, higher, label) : GMINE_OK);
    return c->directed && arcs & ARC_BACKWARD ? add_edge(c, higher, lower, label) : GMINE_OK;
}

static gmine_status add_edges_of(kind_census *c, uint32_t lower)
{
    const csr_view *lists = &c->lists;
    const edge_label_table *labels = &c->graph->edge_labels;
    for (uint64_t edge = lists->out_offsets[lower], arc = first_out_arc(lists, lower);
         edge < lists->out_offsets[lower + 1]; edge++, arc++) {
        uint32_t higher = lists->out_neighbours[edge];
        if (!labels->count) {
            RETURN_IF_FAILED(add_item(c, lower, higher, ANY_LABEL, c->directed ? lists->directions[arc] : 0));
            continue;
        }
        for (uint64_t i = labels->starts[edge]; i < labels->starts[edge + 1]; i++) {
            RETURN_IF_FAILED(
                add_item(c, lower, higher, label_of_item(labels->items[i]), arcs_of_item(labels->items[i])));
        }
    }
    return GMINE_OK;
}

static int compare_pairs(const void *first, const void *second)
{
    const pattern_count *a = *(const pattern_count *const *)first;
    const pattern_count *b = *(const pattern_count *const *)second;
    int order = (a->count > b->count) - (a->count < b->count);
    order = order ? order
                  : edge_compare(edge_pack(a->pattern.labels[0], a->pattern.labels[1]),
                                 edge_pack(b->pattern.labels[0], b->pattern.labels[1]));
    return order ? order : edge_compare(a->pattern.arcs, b->pattern.arcs);
}

/* Leaves each pair's first kind in place of its count. */
static gmine_status number_kinds(const kind_census *c, kinded_graph *kinded)
{
    pattern_count **sorted = NULL;
    size_t count = c->pairs.row_count;
    if (count > UINT32_MAX / 2) {
        return SET_ERROR(c->graph->context, GMINE_ERROR_OVERFLOW,
                         "the edges have over 2^31 different labellings");
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(c->graph->context, kinded->kinds, 2 * count));
    RETURN_IF_FAILED(HOST_ALLOCATE(c->graph->context, sorted, count));
    for (size_t row = 0; row < count; row++) {
        sorted[row] = &c->pairs.rows[row];
    }
    qsort((void *)sorted, count, sizeof *sorted, compare_pairs);
    for (uint32_t kind = 0; kind < 2 * count; kind += 2) {
        const pattern_id *pair = &sorted[kind / 2]->pattern;
        bool are_alike = !c->directed && pair->labels[0] == pair->labels[1];
        unsigned arcs = c->directed ? ARC_FORWARD : BOTH_ARCS;
        sorted[kind / 2]->count = kind;
        kinded->kinds[kind] =
            (arc_kind){pair->labels[0], pair->labels[1], (uint32_t)pair->arcs, arcs, kind + !are_alike};
        kinded->kinds[kind + 1] = (arc_kind){pair->labels[1], pair->labels[0], (uint32_t)pair->arcs,
                                             direction_reversed(arcs), kind};
    }
    kinded->kind_count = 2 * (uint32_t)count;
    host_free((void *)sorted);
    return GMINE_OK;
}

static void list_arcs(const kind_census *c, kinded_graph *kinded)
{
    for (size_t i = 0; i < c->edge_count; i++) {
        const kinded_edge *edge = &c->edges[i];
        kinded->offsets[edge->slots[0]]++;
        kinded->offsets[edge->slots[1]]++;
    }
    for (uint32_t slot = 0; slot < kinded->slot_count; slot++) {
        kinded->offsets[slot + 1] += kinded->offsets[slot];
    }
    for (size_t i = 0; i < c->edge_count; i++) {
        const kinded_edge *edge = &c->edges[i];
        uint32_t kind = (uint32_t)c->pairs.rows[edge->pair].count;
        kinded->arcs[--kinded->offsets[edge->slots[0]]] = (kind_arc){edge->slots[1], kind};
        kinded->arcs[--kinded->offsets[edge->slots[1]]] =
            (kind_arc){edge->slots[0], kinded->kinds[kind].reverse};
    }
}

gmine_status kinded_graph_create(const gmine_graph *graph, bool directed, work_unit work,
                                 kinded_graph *kinded)
{
    kind_census c = {graph, directed, .lists = {0}};
    gmine_status status = GMINE_OK;
    *kinded = (kinded_graph){.slot_count = graph->facts.vertex_count};
    TRY(host_lists_borrow(graph, WITH_OFFSETS | WITH_OUT_NEIGHBOURS | (directed ? WITH_DIRECTIONS : 0),
                          &c.lists));
    for (uint32_t vertex = 0; vertex < kinded->slot_count; vertex++) {
        TRY(add_edges_of(&c, vertex));
        TRY(vertex % VERTICES_BETWEEN_POLLS ? GMINE_OK : work_progress(work, "sorting edges", 0));
    }
    TRY(number_kinds(&c, kinded));
    TRY(HOST_ALLOCATE(graph->context, kinded->offsets, kinded->slot_count + (uint64_t)1));
    TRY(HOST_ALLOCATE(graph->context, kinded->arcs, 2 * c.edge_count));
    list_arcs(&c, kinded);
    TRY(HOST_ALLOCATE(graph->context, kinded->graph_ends, kinded->slot_count));
    for (uint32_t slot = 0; slot < kinded->slot_count; slot++) {
        kinded->longest_list =
            max_u64(kinded->longest_list, kinded->offsets[slot + 1] - kinded->offsets[slot]);
        kinded->graph_ends[slot] =
            (uint32_t)graph->collection.first_slots[graph_of_slot(&graph->collection, slot) + 1];
    }
done:
    host_lists_return(graph, &c.lists);
    tally_free(&c.pairs);
    host_free(c.edges);
    return status;
}

void kinded_graph_free(kinded_graph *kinded)
{
    host_free(kinded->kinds);
    host_free(kinded->offsets);
    host_free(kinded->arcs);
    host_free(kinded->graph_ends);
    *kinded = (kinded_graph){0};
}
