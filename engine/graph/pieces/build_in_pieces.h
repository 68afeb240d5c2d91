/* Builds the host's CSR on a GPU that cannot hold all the rows.
 *
 * Idea: the rows are sorted twice where they lie (sorted_runs.h): by slots, which finds the repeats and so
 * the degrees, and then by vertices, which gives the oriented graph. Only when the rows are freed are the
 * whole lists made, a range at a time, from the oriented graph streamed past. So the host never holds much
 * more than the finished graph.
 *
 * Limits: five bytes for each slot must fit about three fifths of the budget. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

/* The keys in one piece, or 0 if this graph is not for building in pieces. */
uint64_t keys_in_a_piece(const gmine_graph *graph, const edge_list *edges);

/* As cpu_build_graph(). */
gmine_status build_in_pieces(gmine_graph *graph, edge_list *edges, work_unit work);
