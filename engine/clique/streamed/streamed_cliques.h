/* Cliques in a graph that is streamed.
 *
 * Idea: a triangle needs only two lists, those of its lowest and its middle corner, so it is found in one
 * pair of ranges. Larger cliques need more lists at once. But each pair fills some rows of the resident
 * roots' bit matrices, and when all have passed, the usual methods count in those. */
#pragma once

#include "engine/clique/streamed/range_steps.h"
#include "engine/graph/stream/sweep.h"

/* This rank's part of the triangles, in found[FOUND_TRIANGLES]. */
gmine_status stream_triangles(const gmine_graph *graph, work_unit work, count128 found[SMALL_CLIQUE_COUNTS]);

/* This rank's part of all the counts. `edge_triangles` may be NULL; otherwise it gets those of this rank's
 * edges. */
gmine_status stream_edge_sums(const gmine_graph *graph, work_unit work, uint32_t *edge_triangles,
                              count128 found[SMALL_CLIQUE_COUNTS]);

/* Calls the visitor with each resident range's matrices, on which the operators that count cliques can then
 * run. The contents have what the visitor needs beside those. */
gmine_status stream_matrices(const gmine_graph *graph, work_unit work, range_contents contents,
                             resident_visitor visit, void *state);

/* These are for such a visitor. The first needs upper matrices, and stands in for count_small_cliques(). */
gmine_status count_in_matrices(const gmine_graph *graph, work_unit work, count128 found[SMALL_CLIQUE_COUNTS]);
gmine_status set_matrix_form(const gmine_graph *graph, work_unit work, bool symmetric);

/* For a method with matrices of its own, whose words are so many times as large. The first adds them to a
 * range's contents, and the second gives the resident range empty ones. */
void plan_for_matrices(range_contents *contents, unsigned scale);
gmine_status allocate_matrices(job_memory *memory, work_unit work, unsigned scale);
