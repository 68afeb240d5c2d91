/* The passes over wedges in a graph that is streamed. The endpoints of the wedges are resident, and their
 * roots pass by. */
#pragma once

#include "engine/graph/stream/endpoint_lists.h"
#include "engine/graphlet/columns.h"
#include "engine/graphlet/streamed/cells.h"
#include "engine/runtime/passes/group_walk.h"

BEGIN_C_LINKAGE

/* This rank's part of the K2,t. */
gmine_status stream_bicliques(const gmine_graph *graph, unsigned centres, work_unit work, count128 *count);

/* Adds this rank's part of each cycle of 4 or 5 vertices to one arc of each of its edges. 5-cycles come with
 * the walks that have a tail. */
gmine_status stream_cycles_by_arc(const gmine_graph *graph, unsigned length, work_unit work,
                                  cell_column arc_cycles);

/* This rank's part of TOTAL_5_WALKS, and of the total after it. */
gmine_status stream_5_walks(const gmine_graph *graph, work_unit work, count128 walks[GROUP_TOTALS]);

/* For a resident range with its links. Adds to their columns of pair_pass.h, or if they have none to the
 * mappings of K2,3 with an edge. `arc_triangles` is the host's. */
gmine_status stream_pairs(const gmine_graph *graph, const graphlet_columns *links, bool has_columns,
                          range_column arc_triangles, work_unit work, count128 *mappings);

/* The ranges' columns. */
enum { ROOT_WEDGES, ARC_CYCLES, ROOT_ARC_TRIANGLES };

typedef enum { WEDGES_OF_BICLIQUES, WEDGES_OF_5_CYCLES, WEDGES_OF_PAIRS, WEDGE_PASS_COUNT } wedge_pass;

/* A resident range, in few bytes. */
typedef struct {
    csr_view lists;
    uint32_t first, end;
    cell_column cycles; /* By arc. It has no cells if only the total is wanted. */
} endpoint_range;

typedef struct {
    wedge_pass pass;
    unsigned centres; /* The fewest wedges that count for anything. */
    wedge_bounds bounds;
    vertex_range roots;
    endpoint_lists endpoints;
    endpoint_range lower, higher; /* They differ only for 5-cycles. */
    graphlet_columns links;
} wedge_plan;

const char *wedge_stage(const wedge_plan *plan);

/* Two counts. */
DECLARE_OPERATOR(run_wedge_pass, wedge_plan)

END_C_LINKAGE
