/* Bicliques, and the 4-cycles on each edge, in a graph that is streamed. The endpoints of the wedges are
 * resident, and their roots pass by. */
#pragma once

#include "engine/graph/stream/endpoint_lists.h"

BEGIN_C_LINKAGE

/* This rank's part of the K2,t. */
gmine_status stream_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count);

/* Adds this rank's part of each 4-cycle to one arc of each of its edges. */
gmine_status stream_cycles_by_arc(const gmine_graph *graph, work_unit work, uint64_t *arc_cycles);

/* The ranges' columns. */
enum { ROOT_WEDGES, ARC_CYCLES };

typedef struct {
    unsigned centres;
    vertex_range roots;
    endpoint_lists endpoints;
    uint64_t *endpoint_cycles; /* From the resident range's first arc on; NULL if only the total is wanted. */
} wedge_plan;

/* One count. */
DECLARE_OPERATOR(run_wedge_pass, wedge_plan)

END_C_LINKAGE
