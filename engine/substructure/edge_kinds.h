/* A collection as frequent substructures read it: by slot, with an arc for each label and direction of an
 * edge.
 *
 * An arc's kind is the labels of its two ends, its own label and its direction. Kinds are numbered from the
 * rarest, since a pattern grows from its edge of the lowest kind. The two arcs of an edge have the kinds 2r
 * and 2r + 1, or both 2r if they are alike. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

typedef struct {
    uint32_t tail_label, head_label, edge_label;
    uint32_t arcs; /* ARC_ bits as the tail sees them: both without direction. */
    uint32_t reverse;
} arc_kind;

typedef struct {
    uint32_t head, kind;
} kind_arc;

typedef struct {
    arc_kind *kinds;
    uint32_t kind_count, slot_count;
    uint64_t longest_list;
    uint64_t *offsets;
    kind_arc *arcs;
    uint32_t *graph_ends; /* By slot: the first of the next graph. */
} kinded_graph;

/* Call kinded_graph_free() even after a failure. */
gmine_status kinded_graph_create(const gmine_graph *graph, bool directed, work_unit work,
                                 kinded_graph *kinded);
void kinded_graph_free(kinded_graph *kinded);
