/* The graph: simple, undirected, in compressed sparse rows (CSR), and in degree order.
 *
 * Vertices are numbered by rising degree, ties by slot. The oriented graph has each edge from its lower end
 * to its higher, so its out-degrees are small even beside hubs. The same order lets `u < v` break symmetry,
 * and puts the lists that are read most often at the end of each array. */
#pragma once

#include "engine/graph/attributes/edge_labels.h"
#include "engine/graph/attributes/events.h"
#include "prims/binary_search.h"
#include "prims/count128.h"
#include "prims/integers.h"

BEGIN_C_LINKAGE

#define NO_VERTEX UINT32_MAX

/* The input's own direction: an arc from the owner of a list to its neighbour, and one back. */
enum { ARC_FORWARD = 1, ARC_BACKWARD = 2 };

/* As the neighbour sees them. */
HOST_DEVICE unsigned direction_reversed(unsigned arcs)
{
    return (arcs >> 1 | arcs << 1) & (ARC_FORWARD | ARC_BACKWARD);
}

/* What kernels read. The pointers are a back end's own, and every list rises. */
typedef struct {
    uint32_t vertex_count;
    uint64_t edge_count;
    uint64_t *offsets;
    uint32_t *neighbours;
    /* The oriented graph: the higher neighbours again, packed close. A position here is an edge's number. */
    uint64_t *out_offsets;
    uint32_t *out_neighbours;
    uint8_t *directions; /* ARC_ bits beside each neighbour, or NULL. */
    uint32_t *labels;    /* Codes by vertex, or NULL. */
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

/* The position in `neighbours` at which its higher ones begin. */
HOST_DEVICE uint64_t first_out_arc(const csr_view *graph, uint32_t vertex)
{
    return graph->offsets[vertex + 1] - out_degree_of(graph, vertex);
}

/* The two must be neighbours. */
HOST_DEVICE uint64_t edge_number(const csr_view *graph, uint32_t u, uint32_t v)
{
    uint32_t lower = min_u32(u, v);
    uint64_t start = graph->out_offsets[lower];
    return start +
           lower_bound_in_list(graph->out_neighbours + start, out_degree_of(graph, lower), max_u32(u, v));
}

/* The vertices from `first` up to the next run's have this degree. */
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

/* Bounds the homomorphisms of any connected pattern of `size` vertices: those of a star are the most. */
double star_homomorphisms(const graph_facts *facts, unsigned size);

/* The same for 3 vertices, exactly: the wedges, with those that turn back. */
count128 squared_degrees(const graph_facts *facts);

/* For code that has the runs but not the offsets. */
HOST_DEVICE uint32_t degree_in_runs(const degree_run *runs, uint32_t run_count, uint32_t vertex)
{
    for (; run_count > 1; run_count -= run_count / 2) {
        runs += runs[run_count / 2].first <= vertex ? run_count / 2 : 0;
    }
    return runs->degree;
}

/* The lowest vertex with at least this degree; vertex_count if there is none. */
uint32_t first_vertex_of_degree(const graph_facts *facts, uint64_t degree);

/* Where the CSR is. A job may move it to a GPU, which changes nothing that a user can see, so this lies apart
 * from the graph, which jobs only read. */
typedef struct {
    context_settings settings; /* Device and memory settings bind when the graph is loaded. */
    csr_view host;             /* Empty once a GPU has the lists. Those too large for it may stay here. */
    struct cuda_graph *cuda;   /* NULL until the graph's jobs run on a GPU. */
    double build_seconds;
    uint64_t build_bus_bytes;
    uint64_t digest; /* By which ranks tell that their graphs are the same; 0 until they ask. */
} graph_placement;

struct gmine_graph {
    gmine_context *context;
    graph_facts facts;
    name_table ids;
    name_table label_names;
    graph_collection collection;
    uint32_t *slots, *labels; /* By vertex, and always on the host. There may be no labels. */
    edge_label_table edge_labels;
    event_table events;
    /* The stored file that the host arrays and the names lie in, or NULL if each has a block of its own. */
    struct graph_image *image;
    graph_placement *placement;
    double load_seconds;
    bool is_internal; /* Made by a job for its own use, so that notes about it would mean nothing to the user.
                       */
};

/* A macro, so that a build without CUDA drops what depends on it, even when not optimising. */
#define ON_GPU(graph) (GMINE_HAS_CUDA && (graph)->placement->cuda != NULL)

static inline const csr_view *host_csr(const gmine_graph *graph)
{
    return &graph->placement->host;
}

static inline bool lists_are_on_host(const gmine_graph *graph)
{
    return host_csr(graph)->offsets != NULL;
}

static inline bool is_collection(const gmine_graph *graph)
{
    return graph->collection.first_slots != NULL;
}

/* The inverse of `slots`, as an array from host_allocate(). */
gmine_status vertices_of_slots(const gmine_graph *graph, uint32_t slot_count, uint32_t **vertices);

/* For a collection: an array from host_allocate(). */
gmine_status graphs_of_vertices(const gmine_graph *graph, uint32_t **graphs);

/* An empty graph with its placement, in one block. */
gmine_status graph_allocate(gmine_context *context, gmine_graph **graph);

/* An error that says how to give a graph labels, unless it has them or is empty. */
gmine_status require_labels(const gmine_graph *graph);

END_C_LINKAGE
