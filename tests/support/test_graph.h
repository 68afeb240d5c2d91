/* Graphs as plain matrices, which the reference counters read and the engine is fed from. */
#pragma once

#include "engine/graph/graph.h"
#include "tests/support/seeded_random.h"

BEGIN_C_LINKAGE

typedef struct {
    uint32_t size;
    uint32_t label_count; /* 0 if unlabelled. */
    uint8_t *arcs;        /* size * size. An undirected graph has each edge one way or both. */
    uint32_t *leaves; /* Further neighbours of degree 1, which raise a vertex in the degree order cheaply. */
    uint32_t *labels;
    uint32_t edge_label_count; /* If not 0, an arc is a bit for each of its labels. */
} test_graph;

test_graph empty_graph(uint32_t size);
void test_graph_free(test_graph *graph);

static inline void add_arc(test_graph *graph, uint32_t from, uint32_t to)
{
    graph->arcs[(size_t)from * graph->size + to] = from != to;
}

static inline bool has_arc(const test_graph *graph, uint32_t from, uint32_t to)
{
    return graph->arcs[(size_t)from * graph->size + to];
}

static inline bool has_edge(const test_graph *graph, uint32_t u, uint32_t v)
{
    return has_arc(graph, u, v) || has_arc(graph, v, u);
}

/* An edge runs one way, the other, or both, with equal chance. */
test_graph random_graph(uint32_t size, double density, uint64_t seed);

/* Vertex v has about hub_degree / sqrt(v + 1) neighbours. */
test_graph skewed_graph(uint32_t size, double hub_degree, uint64_t seed);

/* A sparse graph, most of whose vertices are also joined to each of a few hubs. */
test_graph graph_with_hubs(uint32_t size, uint32_t hubs, uint64_t seed);

void add_random_labels(test_graph *graph, uint32_t label_count, uint64_t seed);

/* Each arc gets one or more of up to 8. */
void add_random_edge_labels(test_graph *graph, uint32_t label_count, uint64_t seed);

/* The graph with up to `copies` twins in place of each vertex, some of them neighbours. */
test_graph graph_with_twins(const test_graph *graph, uint32_t copies, uint64_t seed);

/* The same graph with its vertices shuffled. */
test_graph renumbered_graph(const test_graph *graph, uint64_t seed);

/* Rows in several blocks, shuffled, with some repeats and loops. Vertex v is slot v. */
edge_list rows_of(gmine_context *context, const test_graph *graph);

/* Fails the test if loading fails. */
gmine_graph *load_test_graph(gmine_context *context, const test_graph *graph, bool directed);

END_C_LINKAGE
