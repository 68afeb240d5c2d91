/* Numbers the vertices by rising degree, ties by slot, on the host. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

/* The last two come from host_allocate(). Free them even after a failure. */
typedef struct {
    const uint32_t *degrees; /* By slot, as are the next two. */
    const uint8_t *has_loop;
    uint32_t *vertex_of_slot;
    uint32_t *lengths; /* By vertex: the degrees. */
} degree_order;

/* Fills in the graph's slots, labels and host offsets, and the facts that follow from the degrees. */
gmine_status order_by_degree(gmine_graph *graph, const edge_list *edges, work_unit work, degree_order *order);

/* From the out-degrees in `lengths`, the host's offsets of the oriented graph and the largest out-degree. */
gmine_status place_out_lists(gmine_graph *graph, const uint32_t *lengths);
