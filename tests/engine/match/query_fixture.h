/* A graph, and random queries that mostly occur in it. */
#pragma once

#include "engine/jobs/match/match.h"
#include "tests/support/query_brute_force.h"
#include "tests/support/setups.h"

enum {
    DIRECTED = 1,
    INDUCED = 2,
    LABELS = 4,
    WILDCARDS = 8,
    EDGE_LABELS = 16,
    FORBIDDEN_EDGES = 32,
    ANCHORS = 64,
    COMBINATIONS = 128
};

typedef struct {
    test_graph graph;
    label_index by_label;
    gmine_graph *built;
    query_graph written, query;
} fixture;

static inline fixture *load(void **state, test_graph graph)
{
    fixture *f = must_allocate(1, sizeof *f);
    f->graph = graph;
    f->by_label.graph = f->built = load_test_graph(context_of(state), &graph, true);
    return f;
}

static inline void unload(fixture *f)
{
    label_index_free(&f->by_label);
    graph_free(f->built);
    test_graph_free(&f->graph);
    free(f);
}

/* From the query as written to the one that the engine takes. */
static inline void translate(fixture *f)
{
    query_renumber(&f->written, NULL, &f->query);
    query_normalise(&f->query);
    for (uint32_t vertex = 0; vertex < f->built->facts.vertex_count; vertex++) {
        for (unsigned v = 0; v < f->query.size; v++) {
            f->query.anchors[v] =
                f->written.anchors[v] == f->built->slots[vertex] ? vertex : f->query.anchors[v];
        }
    }
}

static inline void thin_out(query_graph *query, uint64_t *random)
{
    for (uint32_t tries = random_below(random, 2 * query->edge_count + 1); tries; tries--) {
        uint32_t i = random_below(random, query->edge_count);
        query_edge edge = query->edges[i];
        query->edges[i] = query->edges[--query->edge_count];
        if (!query_is_connected(query)) {
            query->edges[query->edge_count++] = edge;
        }
    }
}

static inline void forbid_some(query_graph *query, uint64_t *random)
{
    for (unsigned tries = 0; tries < query->size; tries++) {
        query_edge pair = {ANY_LABEL, (uint8_t)random_below(random, query->size),
                           (uint8_t)random_below(random, query->size), true};
        bool is_free = pair.from != pair.to;
        for (const query_edge *edge = query->edges; edge < query->edges + query->edge_count; edge++) {
            is_free &= !(edge->from == pair.from && edge->to == pair.to) &&
                       (query->directed || !(edge->from == pair.to && edge->to == pair.from));
        }
        query->edges[query->edge_count] = pair;
        query->edge_count += is_free;
    }
}

/* It starts as a part of the graph, and most changes keep it one. */
static inline void draw_query(fixture *f, unsigned size, unsigned constraints, uint64_t *random)
{
    query_graph *query = &f->written;
    uint32_t images[MAX_QUERY_SIZE];
    do {
        query_within(&f->graph, size, constraints & DIRECTED, random, query, images);
    } while (query->size < 2);
    query->induced = constraints & INDUCED;
    if (!query->induced || random_chance(random, 0.2)) {
        thin_out(query, random);
    }
    for (unsigned v = 0; v < query->size; v++) {
        query->labels[v] = random_chance(random, 0.03) ? random_below(random, 3) : query->labels[v];
        query->labels[v] = !(constraints & LABELS) || (constraints & WILDCARDS && random_chance(random, 0.4))
                               ? ANY_LABEL
                               : query->labels[v];
        query->anchors[v] = constraints & ANCHORS && random_chance(random, 0.3) ? images[v] : NO_ANCHOR;
    }
    for (uint32_t i = 0, count = query->edge_count; i < count; i++) {
        query_edge *edge = &query->edges[i];
        if (!(constraints & EDGE_LABELS) || (constraints & WILDCARDS && random_chance(random, 0.4))) {
            edge->label = ANY_LABEL;
        }
        if (constraints & EDGE_LABELS && random_chance(random, 0.1)) {
            query_add_edge(query, edge->from, edge->to, random_below(random, 2));
        }
    }
    if (constraints & FORBIDDEN_EDGES) {
        forbid_some(query, random);
    }
    translate(f);
}

static inline test_graph sample_graph(uint64_t seed)
{
    test_graph graph =
        seed % 2 ? random_graph(6, 0.55, seed) : random_graph(13, 0.25 + 0.1 * (double)(seed % 3), seed);
    add_random_labels(&graph, 2, seed);
    add_random_edge_labels(&graph, 2, seed);
    test_graph with_twins = graph_with_twins(&graph, seed % 2 ? 3 : 1, seed);
    test_graph_free(&graph);
    return with_twins;
}

static inline void make_tree(fixture *f, unsigned size, unsigned (*parent_of)(unsigned))
{
    query_start(&f->written, false);
    while (f->written.size < size) {
        unsigned v = query_add_vertex(&f->written, ANY_LABEL);
        if (v) {
            query_add_edge(&f->written, parent_of(v), v, ANY_LABEL);
        }
    }
    translate(f);
}

static inline unsigned in_star(unsigned v)
{
    (void)v;
    return 0;
}
