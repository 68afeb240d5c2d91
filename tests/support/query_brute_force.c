#include "tests/support/query_brute_force.h"

#include <string.h>

#include "tests/support/expect.h"

static unsigned labels_between(const test_graph *graph, bool directed, uint32_t from, uint32_t to)
{
    return graph->arcs[(size_t)from * graph->size + to] |
           (directed ? 0 : graph->arcs[(size_t)to * graph->size + from]);
}

enum { REQUIRED = 1 << 8, FORBIDDEN = 1 << 9 };

/* With a bit for each label that is required. */
static unsigned demands_between(const query_graph *query, unsigned from, unsigned to)
{
    unsigned demands = 0;
    for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
        if ((edge->from == from && edge->to == to) ||
            (!query->directed && edge->from == to && edge->to == from)) {
            demands |= edge->forbidden ? FORBIDDEN : REQUIRED;
            demands |= edge->label == ANY_LABEL ? 0 : 1U << edge->label;
        }
    }
    return demands || !query->induced ? demands : FORBIDDEN;
}

static bool pair_fits(unsigned demands, unsigned labels)
{
    return (labels ? !(demands & FORBIDDEN) : !(demands & REQUIRED)) && !(demands & UINT8_MAX & ~labels);
}

typedef struct {
    const test_graph *graph;
    const query_graph *query;
    unsigned demands[MAX_QUERY_SIZE][MAX_QUERY_SIZE];
    uint32_t images[MAX_QUERY_SIZE];
    uint64_t *played;
    automorphism_list automorphisms;
    void (*visit)(void *state, const uint32_t *images);
    void *state;
} enumeration;

static enumeration *start_enumeration(const test_graph *graph, const query_graph *query)
{
    static enumeration e;
    e.graph = graph;
    e.query = query;
    e.played = NULL;
    e.visit = NULL;
    e.automorphisms = (automorphism_list){0};
    for (unsigned u = 0; u < query->size; u++) {
        for (unsigned v = 0; v < query->size; v++) {
            e.demands[u][v] = demands_between(query, u, v);
        }
    }
    return &e;
}

static bool last_fits(const enumeration *e, const uint32_t *images, unsigned last)
{
    const query_graph *query = e->query;
    uint32_t image = images[last];
    bool fits = image < e->graph->size &&
                (query->labels[last] == ANY_LABEL || query->labels[last] == e->graph->labels[image]) &&
                (query->anchors[last] == NO_ANCHOR || query->anchors[last] == image);
    for (unsigned v = 0; fits && v < last; v++) {
        fits = images[v] != image &&
               pair_fits(e->demands[v][last], labels_between(e->graph, query->directed, images[v], image)) &&
               pair_fits(e->demands[last][v], labels_between(e->graph, query->directed, image, images[v]));
    }
    return fits;
}

bool keeps_constraints(const test_graph *graph, const query_graph *query, const uint32_t *images,
                       unsigned count)
{
    const enumeration *e = start_enumeration(graph, query);
    bool fits = true;
    for (unsigned last = 0; fits && last < count; last++) {
        fits = last_fits(e, images, last);
    }
    return fits;
}

static uint64_t extend_mapping(enumeration *e, unsigned placed)
{
    if (placed == e->query->size) {
        for (unsigned v = 0; e->played && v < placed; v++) {
            e->played[v] |= (uint64_t)1 << e->images[v];
        }
        if (e->visit) {
            e->visit(e->state, e->images);
        }
        return 1;
    }
    uint64_t count = 0;
    for (e->images[placed] = 0; e->images[placed] < e->graph->size; e->images[placed]++) {
        count += last_fits(e, e->images, placed) ? extend_mapping(e, placed + 1) : 0;
    }
    return count;
}

uint64_t brute_force_mappings(const test_graph *graph, const query_graph *query, uint64_t *played)
{
    enumeration *e = start_enumeration(graph, query);
    e->played = played;
    return extend_mapping(e, 0);
}

uint64_t for_each_mapping(const test_graph *graph, const query_graph *query,
                          void (*visit)(void *state, const uint32_t *images), void *state)
{
    enumeration *e = start_enumeration(graph, query);
    e->visit = visit;
    e->state = state;
    return extend_mapping(e, 0);
}

static void extend_automorphism(enumeration *e, unsigned placed)
{
    const query_graph *query = e->query;
    automorphism_list *list = &e->automorphisms;
    for (unsigned v = 0; placed == query->size && list->images && v < placed; v++) {
        list->images[list->count][v] = (uint8_t)e->images[v];
    }
    list->count += placed == query->size;
    for (unsigned image = 0; placed < query->size && image < query->size; image++) {
        bool fits =
            query->labels[placed] == query->labels[image] && query->anchors[placed] == query->anchors[image];
        for (unsigned v = 0; fits && v < placed; v++) {
            fits = e->images[v] != image && e->demands[v][placed] == e->demands[e->images[v]][image] &&
                   e->demands[placed][v] == e->demands[image][e->images[v]];
        }
        e->images[placed] = image;
        if (fits) {
            extend_automorphism(e, placed + 1);
        }
    }
}

automorphism_list brute_force_automorphisms(const query_graph *query)
{
    enumeration *e = start_enumeration(NULL, query);
    extend_automorphism(e, 0);
    e->automorphisms = (automorphism_list){must_allocate(e->automorphisms.count, MAX_QUERY_SIZE), 0};
    extend_automorphism(e, 0);
    return e->automorphisms;
}

static uint32_t random_member(unsigned labels, uint64_t *random)
{
    for (uint32_t skipped = random_below(random, count_ones(labels)); skipped; skipped--) {
        labels &= labels - 1;
    }
    return lowest_one(labels);
}

void query_within(const test_graph *graph, unsigned size, bool directed, uint64_t *random, query_graph *query,
                  uint32_t *images)
{
    query_start(query, directed);
    for (unsigned tries = 0; query->size < size && tries < 100 * graph->size; tries++) {
        uint32_t image = random_below(random, graph->size);
        bool is_fresh = !query->size || has_edge(graph, image, images[random_below(random, query->size)]);
        for (unsigned v = 0; v < query->size; v++) {
            is_fresh &= images[v] != image;
        }
        if (is_fresh) {
            images[query_add_vertex(query, graph->labels[image])] = image;
        }
    }
    for (unsigned from = 0; from < query->size; from++) {
        for (unsigned to = directed ? 0 : from; to < query->size; to++) {
            unsigned labels = labels_between(graph, directed, images[from], images[to]);
            if (labels) {
                query_add_edge(query, from, to,
                               graph->edge_label_count ? random_member(labels, random) : ANY_LABEL);
            }
        }
    }
}
