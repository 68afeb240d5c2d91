#include "engine/jobs/frequent/frequent_growth.h"

#include <string.h>

#include "engine/pattern/query_symmetry.h"
#include "engine/runtime/cpu/thread_pool.h"
#include "engine/runtime/host_memory.h"

static const char stage[] = "finding frequent patterns";

/* The vertices of one label that have a neighbour of another in some layer. */
typedef struct {
    uint32_t layer, other_label;
    uint32_t holders;
} edge_kind;

typedef struct {
    edge_kind *slots;
    uint64_t mask, capacity;
} kind_table;

static void count_holder(const kind_table *kinds, uint32_t layer, uint32_t other_label)
{
    for (uint64_t slot = mix_bits(edge_pack(layer, other_label));; slot++) {
        edge_kind *kind = &kinds->slots[slot & kinds->mask];
        if (!kind->holders || (kind->layer == layer && kind->other_label == other_label)) {
            *kind = (edge_kind){layer, other_label, kind->holders + 1};
            return;
        }
    }
}

/* Each kind is one run of a list. */
static void count_holders(const label_index *by_label, const candidate_graph *graph, layering layers,
                          uint32_t label, const kind_table *kinds)
{
    uint32_t first_wanted = layers.directed ? 0 : by_label->starts[label];
    for (uint32_t vertex = by_label->starts[label]; vertex < by_label->starts[label + 1]; vertex++) {
        uint32_t run_layer = 0;
        uint32_t run_end = first_wanted;
        for (uint64_t entry = graph->offsets[vertex]; entry < graph->offsets[vertex + 1]; entry++) {
            uint32_t layer = graph->layers ? graph->layers[entry] : 0;
            run_end = layer == run_layer ? run_end : first_wanted;
            run_layer = layer;
            if (!runs_backward(layer) && graph->neighbours[entry] >= run_end) {
                uint32_t other = lower_bound_in_list(by_label->starts, by_label->label_count,
                                                     graph->neighbours[entry] + 1) -
                                 1;
                run_end = by_label->starts[other + 1];
                count_holder(kinds, layer, other);
            }
        }
    }
}

static gmine_status add_edge_pattern(gmine_context *context, bool directed, uint32_t label, edge_kind kind,
                                     query_set *candidates)
{
    query_graph edge;
    query_graph canonical;
    uint8_t order[MAX_QUERY_SIZE];
    query_start(&edge, directed);
    (void)query_add_vertex(&edge, label);
    query_add_edge(&edge, 0, query_add_vertex(&edge, kind.other_label), label_of_layer(kind.layer));
    query_canonical(&edge, order, &canonical);
    return query_set_add(context, candidates, &canonical, 0);
}

gmine_status first_candidates(const label_index *by_label, const candidate_graph *graph, layering layers,
                              uint64_t min_support, query_set *candidates)
{
    gmine_context *context = by_label->graph->context;
    uint64_t possible_kinds =
        (uint64_t)by_label->label_count * max_u32(1, by_label->graph->edge_labels.count);
    kind_table kinds = {0};
    gmine_status status = GMINE_OK;
    for (uint32_t label = 0; label < by_label->label_count; label++) {
        uint64_t entries =
            graph->offsets[by_label->starts[label + 1]] - graph->offsets[by_label->starts[label]];
        if (vertices_of_label(by_label, label) < min_support) {
            continue;
        }
        kinds.mask = ((uint64_t)2 << bit_width(min_u64(entries, possible_kinds))) - 1;
        TRY(HOST_GROW(context, kinds.slots, kinds.capacity, kinds.mask + 1));
        memset(kinds.slots, 0, (kinds.mask + 1) * sizeof *kinds.slots);
        count_holders(by_label, graph, layers, label, &kinds);
        for (const edge_kind *kind = kinds.slots; kind <= kinds.slots + kinds.mask; kind++) {
            TRY(kind->holders >= min_support
                    ? add_edge_pattern(context, layers.directed, label, *kind, candidates)
                    : GMINE_OK);
        }
        TRY(context_progress(context, stage, 0));
    }
done:
    host_free(kinds.slots);
    return status;
}

/* The pattern without one edge, and without a vertex that only it held. Vertex i of the canonical parent is
 * vertex origins[i] of the pattern. Returns false if it falls apart. */
static bool without_edge(const query_graph *pattern, uint32_t dropped, uint8_t origins[MAX_QUERY_SIZE],
                         query_graph *parent)
{
    role_set held = 0;
    for (uint32_t i = 0; i < pattern->edge_count; i++) {
        held |= i == dropped ? 0 : role_bit(pattern->edges[i].from) | role_bit(pattern->edges[i].to);
    }
    query_graph sparser;
    uint8_t kept[MAX_QUERY_SIZE] = {0};
    uint8_t places[MAX_QUERY_SIZE] = {0};
    query_start(&sparser, pattern->directed);
    FOR_EACH_ROLE (v, held) {
        kept[sparser.size] = (uint8_t)v;
        places[v] = (uint8_t)query_add_vertex(&sparser, pattern->labels[v]);
    }
    for (const query_edge *edge = pattern->edges; edge < pattern->edges + pattern->edge_count; edge++) {
        if (edge != pattern->edges + dropped) {
            query_add_edge(&sparser, places[edge->from], places[edge->to], edge->label);
        }
    }
    if (!query_is_connected(&sparser)) {
        return false;
    }
    query_canonical(&sparser, origins, parent);
    for (unsigned i = 0; i < parent->size; i++) {
        origins[i] = kept[origins[i]];
    }
    return true;
}

typedef struct {
    gmine_context *context;
    const domain_store *parents;
    query_set *candidates;
    query_set rejected;
    query_graph parent, grown, canonical;
    role_set arcs[MAX_QUERY_SIZE]; /* The parent's. */
} grower;

/* A new vertex has the parent's size as its number. */
static gmine_status consider(grower *g, query_edge edge, uint32_t new_label)
{
    uint8_t order[MAX_QUERY_SIZE];
    query_renumber(&g->parent, NULL, &g->grown);
    if (max_u32(edge.from, edge.to) == g->parent.size) {
        (void)query_add_vertex(&g->grown, new_label);
    }
    query_add_edge(&g->grown, edge.from, edge.to, edge.label);
    query_normalise(&g->grown);
    query_canonical(&g->grown, order, &g->canonical);
    if (query_set_find(g->candidates, &g->canonical) != NO_ROW ||
        query_set_find(&g->rejected, &g->canonical) != NO_ROW) {
        return GMINE_OK;
    }
    bool is_possible = true;
    for (uint32_t i = 0; is_possible && i < g->canonical.edge_count; i++) {
        is_possible = !without_edge(&g->canonical, i, order, &g->grown) ||
                      query_set_find(&g->parents->patterns, &g->grown) != NO_ROW;
    }
    return query_set_add(g->context, is_possible ? g->candidates : &g->rejected, &g->canonical, 0);
}

/* Adds a frequent edge, whose ends have these labels, at one vertex of the parent. */
static gmine_status grow_at(grower *g, uint8_t vertex, uint32_t label, const uint32_t ends[2])
{
    const query_graph *parent = &g->parent;
    uint8_t fresh = (uint8_t)parent->size;
    bool has_room = parent->size < MAX_QUERY_SIZE;
    if (has_room && parent->labels[vertex] == ends[1] && (parent->directed || ends[0] != ends[1])) {
        RETURN_IF_FAILED(consider(g, (query_edge){label, fresh, vertex, false}, ends[0]));
    }
    for (uint8_t other = 0; parent->labels[vertex] == ends[0] && other < parent->size + has_room; other++) {
        if (other == fresh ||
            (other != vertex && parent->labels[other] == ends[1] && !has_role(g->arcs[vertex], other))) {
            RETURN_IF_FAILED(consider(g, (query_edge){label, vertex, other, false}, ends[1]));
        }
    }
    return GMINE_OK;
}

static gmine_status grow_parent(grower *g, uint64_t row, const query_set *edges)
{
    query_graph *parent = &g->parent;
    query_set_get(&g->parents->patterns, row, parent);
    memset(g->arcs, 0, sizeof g->arcs);
    for (const query_edge *edge = parent->edges; edge < parent->edges + parent->edge_count; edge++) {
        g->arcs[edge->from] |= role_bit(edge->to);
        g->arcs[edge->to] |= parent->directed ? 0 : role_bit(edge->from);
    }
    for (unsigned vertex = 0; vertex < parent->size; vertex++) {
        /* Vertices that an automorphism exchanges grow alike. */
        uint64_t edge_count = owns_domain(domains_of(g->parents, row), vertex) ? edges->row_count : 0;
        for (uint64_t i = 0; i < edge_count; i++) {
            query_edge edge = edges->edges[i];
            const uint32_t ends[2] = {edges->labels[2 * i + edge.from], edges->labels[2 * i + edge.to]};
            RETURN_IF_FAILED(grow_at(g, (uint8_t)vertex, edge.label, ends));
        }
    }
    return context_progress(g->context, stage, 0);
}

gmine_status grow_candidates(gmine_context *context, const domain_store *parents, const query_set *edges,
                             query_set *candidates)
{
    grower *g = NULL;
    gmine_status status = GMINE_OK;
    RETURN_IF_FAILED(HOST_ALLOCATE(context, g, 1));
    g->context = context;
    g->parents = parents;
    g->candidates = candidates;
    for (uint64_t row = 0; row < parents->patterns.row_count; row++) {
        TRY(grow_parent(g, row, edges));
    }
done:
    query_set_free(&g->rejected);
    host_free(g);
    return status;
}

typedef struct {
    const domain_store *parents, *batch;
} inheritance;

static void inherit(void *job, uint64_t row)
{
    const domain_store *parents = ((const inheritance *)job)->parents;
    const domain_store *batch = ((const inheritance *)job)->batch;
    const domain *domains = domains_of(batch, row);
    uint32_t *bits = batch->bits;
    query_graph pattern;
    query_graph parent;
    query_set_get(&batch->patterns, row, &pattern);
    for (const domain *d = domains; d < domains + pattern.size; d++) {
        memset(bits + d->first_word, 0xff, domain_words(d) * sizeof *bits);
        bits[d->first_word + domain_words(d) - 1] >>= (32 - d->vertex_count % 32) % 32;
    }
    for (uint32_t edge = 0; edge < pattern.edge_count; edge++) {
        uint8_t origins[MAX_QUERY_SIZE];
        if (!without_edge(&pattern, edge, origins, &parent)) {
            continue;
        }
        const domain *inherited = domains_of(parents, query_set_find(&parents->patterns, &parent));
        for (unsigned i = 0; i < parent.size; i++) {
            const domain *d = &domains[origins[i]];
            uint32_t *target = bits + d->first_word;
            const uint32_t *source = parents->bits + inherited[i].first_word;
            for (uint32_t word = 0, words = domain_words(d); word < words; word++) {
                target[word] &= source[word];
            }
        }
    }
}

void inherit_domains(gmine_context *context, const domain_store *parents, domain_store *batch)
{
    enum { WORDS_PER_ROW = 256 };
    bool is_large = batch->word_count + WORDS_PER_ROW * batch->patterns.row_count > 1 << 16;
    run_items(context->pool, batch->patterns.row_count, is_large, inherit, &(inheritance){parents, batch});
}
