/* What random graphs are drawn from: a graph's links, and what must stay as it is. */
#pragma once

#include "engine/graph/graph.h"
#include "prims/packed_edge.h"

BEGIN_C_LINKAGE

/* Every model keeps the vertices and their labels.
 *
 *   degrees     each vertex's numbers of one-way arcs in and out, and of mutual links
 *   bipartite   those, and one end of every link on each side
 *   labels      those numbers for each label of the neighbours, and the sides if there are any
 *   edges       only the number of edges, or of arcs */
typedef enum { NULL_AUTO, NULL_DEGREES, NULL_BIPARTITE, NULL_LABELS, NULL_EDGES } null_kind;

extern const char *const null_kind_names[];

/* A link is an edge with its direction. One-way arcs come first, as (from, to), and an undirected graph has
 * only mutual links. */
typedef struct {
    null_kind kind; /* Never NULL_AUTO. */
    packed_edge *links;
    uint64_t one_way_count, count;
    uint32_t vertex_count;
    bool directed;

    /* Links exchange ends only within their group. There is one more start than there are groups. */
    uint64_t *group_starts;
    uint64_t group_count;

    /* By vertex, or NULL: where they differ, no end of a link takes the other's place. */
    uint64_t *classes;
} null_model;

/* Call null_model_free() even after a failure. */
gmine_status null_model_create(const gmine_graph *graph, null_kind kind, bool directed, null_model *model);
void null_model_free(null_model *model);

/* A mutual link of a directed graph is two rows. */
HOST_DEVICE uint64_t rows_of_model(const null_model *model)
{
    return model->directed ? 2 * model->count - model->one_way_count : model->count;
}

/* The model `edges` places each arc by itself. */
HOST_DEVICE bool links_are_arcs(const null_model *model)
{
    return model->kind == NULL_EDGES && model->directed;
}

HOST_DEVICE uint64_t links_of_model(const null_model *model)
{
    return links_are_arcs(model) ? rows_of_model(model) : model->count;
}

/* Each link is then offered about 40 swaps. */
HOST_DEVICE uint64_t steps_of_chain(const null_model *model)
{
    return 20 * model->count;
}

static inline bool is_on_second_side(const gmine_graph *graph, uint32_t vertex)
{
    return graph->ids.second_side && graph->slots[vertex] >= graph->ids.second_side;
}

END_C_LINKAGE
