/* 4-cycles and 5-cycles, each found once from its highest vertex, the root r.
 *
 * The table holds w(x), the number of wedges r-centre-x that stay below r. Two wedges with one endpoint make
 * a 4-cycle. Two whose endpoints are neighbours make a closed walk of five steps. With [x~r] for 1 if x is a
 * neighbour of r, and otherwise 0:
 *
 *   walks(r) = sum over edges x-y below r of (w(x) - [y~r]) (w(y) - [x~r])
 *
 * The brackets leave out the wedges that pass through the other endpoint. A walk is then a 5-cycle unless its
 * two wedges have one centre, which makes it a triangle with a tail to a vertex above all three corners.
 * With above(c, r) for the number of c's neighbours above r, the triangles whose highest corner is r have
 *
 *   tails(r) = 1/2 sum over neighbours c below r of w(c) (2 above(c, r) + above(r, r))
 *
 * because each is a wedge to either of its lower corners. The 5-cycles are the sum of walks(r) - tails(r).
 *
 * Counts by edge go on either arc of it; STEP_MIRROR completes the columns. */
#pragma once

#include "engine/graphlet/passes/far_walks.h"
#include "engine/graphlet/passes/pass_task.h"

/* The weight of an endpoint is the number of ways to walk on from it to the root in three steps. */
enum { FIVE_CYCLE_WEIGHTS = 1, STEPS_PER_ENDPOINT = 8 };

HOST_DEVICE task_size measure_cycles(const graphlet_columns *columns, uint32_t root, unsigned weights,
                                     unsigned steps_per_wedge)
{
    uint32_t centres = in_degree_of(&columns->graph, root);
    uint64_t wedges = wedges_below(columns, root, centres);
    return size_task(0, root, wedges + centres, weights, wedges * steps_per_wedge);
}

GROUP_FUNCTION void close_4_cycles(pass_task *task, list_item endpoint)
{
    uint32_t others = table_count(&task->table, endpoint.value) - 1;
    add_to_column(task->columns->shapes[SHAPE_4_CYCLE], arc_at(task, endpoint.address), others);
    endpoint.sums[0] += others;
}

GROUP_FUNCTION void add_4_cycles(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    add_to_column(task->columns->shapes[SHAPE_4_CYCLE], task->first_arc + centre, sums[0]);
}

GROUP_FUNCTION void count_4_cycles_at(pass_task *task, uint32_t root)
{
    uint32_t centres = in_degree_of(task->graph, root);
    start_at_root(task, root, 0);
    group_walk(task->group, task, centres, open_lower_endpoints, count_endpoint);
    group_sync();
    group_walk_and_sum(task->group, task, centres, open_lower_endpoints, close_4_cycles, 1, add_4_cycles);
}

GROUP_FUNCTION void count_endpoint_beside_marks(pass_task *task, list_item endpoint)
{
    table_add(&task->table, endpoint.value, MARKED_UNIT);
}

/* Counts the endpoints and marks the centres, and returns the number of centres. */
GROUP_FUNCTION uint32_t count_endpoints_and_mark_centres(pass_task *task, uint32_t root, unsigned weights)
{
    uint32_t centres = in_degree_of(task->graph, root);
    start_at_root(task, root, weights);
    for (uint64_t i = group_thread(); i < centres; i += group_size()) {
        table_add(&task->table, task->graph->neighbours[task->first_arc + i], MARK);
    }
    group_walk(task->group, task, centres, open_lower_endpoints, count_endpoint_beside_marks);
    group_sync();
    return centres;
}

/* The higher neighbours of the endpoint in a slot, tagged with that slot. */
GROUP_FUNCTION item_list open_far_edges(const pass_task *task, uint64_t slot)
{
    if (task->table.counts[slot] < MARKED_UNIT) {
        return list_of(NULL, 0, 0);
    }
    uint32_t endpoint = table_key(&task->table, (uint32_t)slot);
    return list_of(task->graph->out_neighbours + task->graph->out_offsets[endpoint],
                   out_degree_of(task->graph, endpoint), slot);
}

/* The edge opposite the root. */
typedef struct {
    uint32_t high_slot;
    far_walks walks;
} far_edge;

GROUP_FUNCTION bool find_far_edge(const pass_task *task, list_item high, far_edge *edge)
{
    if (high.value >= task->root) {
        return false;
    }
    edge->high_slot = table_find(&task->table, high.value);
    uint32_t high_count = task->table.counts[edge->high_slot];
    edge->walks = walks_over(task->table.counts[high.tag], high_count);
    return high_count >= MARKED_UNIT;
}

GROUP_FUNCTION void total_far_edge(pass_task *task, list_item high)
{
    far_edge edge;
    if (find_far_edge(task, high, &edge)) {
        task->group->totals[0] +=
            (count128)(edge.walks.to_low * edge.walks.to_high) * FIVE_CYCLE_AUTOMORPHISMS;
    }
}

/* Adds walks(r) to the first total, and tails(r) to the second. */
GROUP_FUNCTION void total_5_cycles_at(pass_task *task, uint32_t root)
{
    const csr_view *graph = task->graph;
    uint32_t centres = count_endpoints_and_mark_centres(task, root, 0);
    group_walk(task->group, task, task->table.slots, open_far_edges, total_far_edge);
    for (uint64_t arc = task->first_arc + group_thread(); arc < task->first_arc + centres;
         arc += group_size()) {
        uint32_t centre = graph->neighbours[arc];
        uint64_t triangles = table_count(&task->table, centre) / MARKED_UNIT;
        uint64_t tails =
            2 * arcs_above(graph, centre, reverse_of(task->columns, arc)) + out_degree_of(graph, root);
        task->group->totals[1] += (count128)(triangles * tails) * (FIVE_CYCLE_AUTOMORPHISMS / 2);
    }
}

GROUP_FUNCTION void count_far_edge(pass_task *task, list_item high)
{
    far_edge edge;
    if (find_far_edge(task, high, &edge)) {
        uint32_t low = table_key(&task->table, (uint32_t)high.tag);
        const uint32_t *list_end = task->graph->out_neighbours + task->graph->out_offsets[low + 1];
        add_to_column(task->columns->shapes[SHAPE_5_CYCLE],
                      task->graph->offsets[low + 1] - (uint64_t)(list_end - high.address),
                      edge.walks.to_low * edge.walks.to_high);
        scratch_add_wide(table_weight(&task->table, 0, (uint32_t)high.tag), edge.walks.to_high);
        scratch_add_wide(table_weight(&task->table, 0, edge.high_slot), edge.walks.to_low);
    }
}

/* Tagged with the wedges that end in this centre. */
GROUP_FUNCTION item_list open_near_edges(const pass_task *task, uint64_t index)
{
    item_list list = open_lower_endpoints(task, index);
    list.tag = table_count(&task->table, task->graph->neighbours[list.tag]) / MARKED_UNIT;
    return list;
}

GROUP_FUNCTION void count_near_edge(pass_task *task, list_item endpoint)
{
    uint32_t slot = table_find(&task->table, endpoint.value);
    uint64_t back_through_centre = endpoint.tag - (task->table.counts[slot] & MARK);
    uint64_t walks = *table_weight(&task->table, 0, slot) - back_through_centre;
    uint64_t arc = arc_at(task, endpoint.address);
    add_to_column(task->columns->shapes[SHAPE_5_CYCLE], arc, walks);
    endpoint.sums[0] += walks - 2 * task->columns->triangle_tops[arc];
}

GROUP_FUNCTION void add_5_cycles(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    add_to_column(task->columns->shapes[SHAPE_5_CYCLE], task->first_arc + centre, sums[0]);
}

GROUP_FUNCTION void count_5_cycles_at(pass_task *task, uint32_t root)
{
    uint32_t centres = count_endpoints_and_mark_centres(task, root, FIVE_CYCLE_WEIGHTS);
    group_walk(task->group, task, task->table.slots, open_far_edges, count_far_edge);
    group_sync();
    group_walk_and_sum(task->group, task, centres, open_near_edges, count_near_edge, 1, add_5_cycles);
}
