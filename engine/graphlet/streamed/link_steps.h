/* The steps on the links of a resident range. A thread takes one of its arcs. */
#pragma once

#include "engine/graph/stream/vertex_range.h"
#include "engine/graphlet/passes/link_arcs.h"

BEGIN_C_LINKAGE

typedef enum { LIST_COMMON_NEIGHBOURS, DISCOUNT_TAILED_WALKS } link_step;

typedef struct {
    link_step step;
    graphlet_columns columns;
    vertex_range heads;             /* With their out-neighbours. */
    const uint32_t *edge_triangles; /* Of those. */
    uint64_t *cells; /* By arc and stand-in: twice its edge, and 1 more if it leads down. NULL if nothing is
                        credited. */
    bool numbers_chords; /* Otherwise the cells end before theirs. */
    partition owners;
} link_step_plan;

HOST_DEVICE void find_cells_of_arc(const link_step_plan *plan, uint32_t root, uint64_t arc)
{
    const csr_view *own = &plan->columns.graph;
    uint32_t head = own->neighbours[arc];
    uint64_t cell = head < root ? 2 * edge_number(&plan->heads.lists, head, root) + 1
                                : 2 * (own->out_offsets[root + 1] - (own->offsets[root + 1] - arc));
    plan->cells[arc] = cell;
    plan->cells[link_reverse(&plan->columns, arc)] = cell ^ 1U;
}

HOST_DEVICE void list_chord(const link_step_plan *plan, uint64_t arc, uint32_t common, uint32_t position,
                            uint64_t cell)
{
    const graphlet_columns *columns = &plan->columns;
    common_neighbours_of(columns, arc)[common] = position;
    if (plan->numbers_chords) {
        plan->cells[link_chord(columns, arc, common)] = cell;
    }
    if (columns->range.chord_triangles) {
        columns->range.chord_triangles[columns->common_starts[arc] + common] = plan->edge_triangles[cell / 2];
    }
}

/* Finds each triangle from the lower end of its chord, and lists it at both. */
HOST_DEVICE void list_common_neighbours(const link_step_plan *plan, uint64_t arc)
{
    const graphlet_columns *columns = &plan->columns;
    const csr_view *own = &columns->graph;
    const csr_view *heads = &plan->heads.lists;
    uint32_t head = own->neighbours[arc];
    if (!range_has(&plan->heads, head) || (!plan->cells && !common_count(columns, arc))) {
        return;
    }
    uint32_t root = link_root(columns, arc);
    if (plan->cells) {
        find_cells_of_arc(plan, root, arc);
    }
    uint64_t first = own->offsets[root];
    uint64_t end = common_count(columns, arc) ? own->offsets[root + 1] : arc + 1;
    uint64_t other = arc + 1;
    uint32_t found = 0;
    for (uint64_t edge = heads->out_offsets[head]; edge < heads->out_offsets[head + 1] && other < end;
         edge++) {
        other += lower_bound_in_list(own->neighbours + other, (uint32_t)(end - other),
                                     heads->out_neighbours[edge]);
        if (other < end && own->neighbours[other] == heads->out_neighbours[edge]) {
            uint32_t earlier = atomic_add_u32(columns->range.lower_counts + other, 1);
            list_chord(plan, arc, found++, (uint32_t)(other - first), 2 * edge);
            list_chord(plan, other, common_count(columns, other) - 1 - earlier, (uint32_t)(arc - first),
                       2 * edge + 1);
        }
    }
}

/* Takes the walks with a tail at the root, as passes/cycles.h describes them, off the triangles whose chord
 * leads down from this arc's head, and off the tails. */
HOST_DEVICE void discount_tails_at(const link_step_plan *plan, uint64_t arc)
{
    const graphlet_columns *columns = &plan->columns;
    uint64_t *walks = columns->shapes[SHAPE_5_CYCLE];
    uint64_t triangles = columns->range.lower_counts[arc];
    if (!triangles || !partition_has(plan->owners, (uint32_t)arc)) {
        return;
    }
    uint32_t root = link_root(columns, arc);
    uint64_t end = columns->graph.offsets[root + 1];
    uint64_t tails = min_u64(arcs_above(&columns->graph, root, arc), out_degree_of(&columns->graph, root));
    add_to_column(walks, arc, 0 - triangles * tails);
    for (uint64_t common = common_count(columns, arc) - triangles; common < common_count(columns, arc);
         common++) {
        add_to_column(walks, columns->graph.offsets[root] + common_neighbours_of(columns, arc)[common],
                      0 - tails);
        add_to_column(walks, link_chord(columns, arc, common), 0 - tails);
    }
    for (uint64_t tail = end - tails; tail < end; tail++) {
        add_to_column(walks, tail, 0 - 2 * triangles);
    }
}

HOST_DEVICE void take_link_step(const link_step_plan *plan, uint64_t item)
{
    uint64_t arc = plan->columns.range.first_arc + item;
    plan->step == LIST_COMMON_NEIGHBOURS ? list_common_neighbours(plan, arc) : discount_tails_at(plan, arc);
}

DECLARE_OPERATOR(run_link_step, link_step_plan)

END_C_LINKAGE
