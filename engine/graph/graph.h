/* The ranked graph: simple, undirected, and numbered by rising degree, ties by slot.
 *
 * That one order makes the edges to higher ranks a DAG of small out-degree, lets `u < v` break symmetry,
 * and puts the lists read most often at the end of each array. */
#pragma once

#include "engine/graph/edge_list.h"

BEGIN_C_LINKAGE

enum { ARC_FORWARD = 1, ARC_BACKWARD = 2 };

/* What kernels read. The pointers are a back end's own, and every list rises. */
typedef struct {
    uint32_t vertex_count;
    uint64_t edge_count;
    uint64_t *offsets;
    uint32_t *neighbours;
    /* The higher-ranked neighbours again, packed close. A position in `out_neighbours` is an edge's number.
     */
    uint64_t *out_offsets;
    uint32_t *out_neighbours;
    uint8_t *directions; /* ARC_ bits beside each neighbour, seen from the list's owner; or NULL. */
    uint32_t *labels;    /* Codes by rank, or NULL. */
    uint32_t *slots;     /* By rank. */
} csr_view;

HOST_DEVICE uint32_t degree_of(const csr_view *graph, uint32_t vertex)
{
    return (uint32_t)(graph->offsets[vertex + 1] - graph->offsets[vertex]);
}

HOST_DEVICE uint32_t out_degree_of(const csr_view *graph, uint32_t vertex)
{
    return (uint32_t)(graph->out_offsets[vertex + 1] - graph->out_offsets[vertex]);
}

HOST_DEVICE uint32_t in_degree_of(const csr_view *graph, uint32_t vertex)
{
    return degree_of(graph, vertex) - out_degree_of(graph, vertex);
}

/* The ranks from `first` up to the next run's have this degree. */
typedef struct {
    uint32_t first;
    uint32_t degree;
} degree_run;

/* What the host knows of a graph, wherever its arrays are. */
typedef struct {
    uint32_t vertex_count;
    uint64_t edge_count;
    uint64_t arc_count; /* 0 unless directed. */
    uint64_t rows, self_loops, repeats;
    uint32_t max_degree;
    uint32_t max_out_degree;
    degree_run *degree_runs; /* Rising, and closed by one more whose `first` is vertex_count. */
    uint32_t degree_run_count;
    bool directed;
    uint32_t label_count; /* 0 unless labelled. */
} graph_facts;

/* The lowest rank with at least this degree; vertex_count if there is none. */
uint32_t first_vertex_of_degree(const graph_facts *facts, uint64_t degree);

struct gmine_graph {
    gmine_context *context;
    context_settings settings; /* Device and memory settings bind when the graph is loaded. */
    graph_facts facts;
    name_table ids;
    name_table label_names;
    /* A graph built on a GPU has only `slots` and `labels` here. */
    csr_view host;
    /* The stored file that the host arrays and the names lie in, or NULL if each has a block of its own. */
    struct graph_image *image;
    /* The copy on a GPU, or NULL. */
    struct cuda_graph *cuda;
    double load_seconds, build_seconds;
    uint64_t digest; /* By which a team tells that its graphs are the same; 0 until one asks. */
};

/* An error that says how to give a graph labels, unless it has them or is empty. */
gmine_status require_labels(const gmine_graph *graph);

END_C_LINKAGE
