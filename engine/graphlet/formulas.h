/* Graphlets by closed forms: non-induced counts from degrees and a few sums, with no subgraph listed.
 *
 * Idea: taking an edge or a vertex out of a small pattern leaves parts that can be mapped independently, so
 * its homomorphisms are a sum of products of local counts, such as degrees and the triangles on an edge.
 * Taking the quotient patterns off leaves its copies. This follows ESCAPE (Pinar, Seshadhri, Vishal, WWW
 * 2017) for the census, and ORCA (Hočevar, Demšar 2014) and EVOKE (Pashanasangi, Seshadhri, WSDM 2020) for
 * orbits.
 *
 * Up to 4 vertices the sums are written out in formulas.c. For 5 vertices and for orbits, formula_plan.h
 * derives them by program. That stores 24 bytes a triangle, and is refused if the edges times the largest
 * degree reach 2^62. Only K2,3, with or without a further edge, takes a step for every wedge, and
 * hub_classes.h and formula_fit.h keep a few hubs out of that.
 */
#pragma once

#include "engine/graph/operator.h"
#include "engine/pattern/tally.h"
#include "engine/runtime/cost_model.h"

enum { MAX_FORMULA_SIZE = 5 };

time_estimate formula_time(const graph_facts *facts, unsigned max_size);

/* The same with counts for each vertex or edge. */
time_estimate formula_time_by_row(const graph_facts *facts, unsigned max_size);

/* Either, where the vertices from `first_hub` on have classes. */
time_estimate rough_formula_time(const graph_facts *facts, unsigned max_size, bool by_row,
                                 uint32_t first_hub);

/* Adds the non-induced count of every connected pattern of these sizes. Here and below, counts are summed
 * over the ranks. */
gmine_status formula_census(const gmine_graph *graph, unsigned min_size, unsigned max_size, work_unit work,
                            pattern_tally *counts);

/* The t of a pattern that is K2,t, or 0. */
unsigned biclique_centres(const pattern_id *pattern);

/* Whether the pattern is connected, has neither one-way arcs nor labels other than 0, and is small enough or,
 * unless induced, a biclique K2,t. A search that heeds labels or direction has no closed form,
 * whatever this says. */
bool formula_applies(const pattern_id *pattern, bool induced);

/* Counts one such pattern, and computes only what it needs. The count may be COUNT_OVERFLOW. */
gmine_status formula_count(const gmine_graph *graph, const pattern_id *canonical, bool induced,
                           work_unit work, count128 *count);
