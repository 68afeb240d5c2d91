/* Bicliques, and the 4-cycles on each edge, in a graph that is streamed. The endpoints of the wedges are
 * resident, and their roots pass by. */
#pragma once

#include "engine/graph/stream/endpoint_lists.h"
#include "engine/graphlet/streamed/cells.h"

BEGIN_C_LINKAGE

/* This rank's part of the K2,t. */
gmine_status stream_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count);

/* Adds this rank's part of each 4-cycle to one arc of each of its edges. */
gmine_status stream_cycles_by_arc(const gmine_graph *graph, work_unit work, cell_column arc_cycles);

/* The ranges' columns. */
enum { ROOT_WEDGES, ARC_CYCLES };

typedef struct {
    unsigned centres;
    vertex_range roots;
    endpoint_lists endpoints;
    cell_column endpoint_cycles; /* The resident range's. It has no cells if only the total is wanted. */
    uint64_t first_endpoint_arc;
} wedge_plan;

/* One count. */
DECLARE_OPERATOR(run_wedge_pass, wedge_plan)

END_C_LINKAGE
