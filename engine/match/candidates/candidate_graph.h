/* The graph as the backtracker reads it: only the vertices and edges that may be in a match.
 *
 * Vertices are numbered by label, and then by degree, so that a label is one range of the vertices and of
 * each list. Twins lie side by side. Two vertices are twins if they can be exchanged in every match. */
#pragma once

#include "engine/pattern/query.h"
#include "prims/binary_search.h"

/* A list has a layer for each direction and edge label that is asked for, and an edge is in all that it fits.
 * Without direction, nothing runs backward. */
HOST_DEVICE uint32_t layer_of(uint32_t label, bool backward)
{
    return (label + 1) << 1 | (uint32_t)backward;
}

HOST_DEVICE uint32_t label_of_layer(uint32_t layer)
{
    return (layer >> 1) - 1;
}

HOST_DEVICE bool runs_backward(uint32_t layer)
{
    return layer & 1U;
}

typedef struct {
    uint32_t vertex_count;
    uint64_t entry_count;
    uint64_t *offsets;
    uint32_t *neighbours; /* They rise within a layer. */
    uint32_t *layers;     /* Beside them, rising; NULL if there is only one. */
    uint32_t *twin_ends;  /* By vertex: the first later one that is not its twin. */
    role_set *plays; /* By vertex: the query's vertices that it may play. NULL if there is no one query. */
} candidate_graph;

typedef struct {
    const uint32_t *items;
    uint32_t count;
} vertex_list;

HOST_DEVICE vertex_list list_from(vertex_list list, uint32_t first)
{
    uint32_t below = lower_bound_in_list(list.items, list.count, first);
    vertex_list rest = {list.items + below, list.count - below};
    return rest;
}

HOST_DEVICE vertex_list list_below(vertex_list list, uint32_t end)
{
    list.count = lower_bound_in_list(list.items, list.count, end);
    return list;
}

HOST_DEVICE bool list_has(vertex_list list, uint32_t vertex)
{
    return list.count && list.items[lower_bound_in_list(list.items, list.count - 1, vertex)] == vertex;
}

HOST_DEVICE vertex_list layer_list(const candidate_graph *graph, uint32_t owner, uint32_t layer)
{
    uint64_t start = graph->offsets[owner];
    uint64_t count = graph->offsets[owner + 1] - start;
    if (graph->layers) {
        uint64_t below = lower_bound_u32(graph->layers + start, count, layer);
        start += below;
        count = lower_bound_u32(graph->layers + start, count - below, layer + 1);
    }
    vertex_list list = {graph->neighbours + start, (uint32_t)count};
    return list;
}
