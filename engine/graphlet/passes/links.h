/* Shapes with a vertex that touches all the others, found in its link: the graph among its neighbours.
 *
 * A task is the arc from that root to one neighbour, the start. The lists of common neighbours of the root's
 * arcs are the link's own neighbour lists, so the table counts the link's wedges start-centre-endpoint by
 * their endpoint. Centres are marked: the count of a marked endpoint is the number of 4-cliques on its
 * triangle with the arc. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

HOST_DEVICE task_size measure_link(const graphlet_columns *columns, uint64_t arc)
{
    uint32_t centres = common_count(columns, arc);
    if (centres < 2) {
        return no_task();
    }
    uint32_t root = columns->graph.neighbours[reverse_of(columns, arc)];
    const uint32_t *positions = common_neighbours_of(columns, arc);
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < centres; i++) {
        wedges += common_count(columns, columns->graph.offsets[root] + positions[i]);
    }
    return size_task(0, degree_of(&columns->graph, root), wedges + centres, 0, wedges);
}

GROUP_FUNCTION uint64_t root_to_centre(const pass_task *task, uint64_t index)
{
    return task->first_arc + common_neighbours_of(task->columns, task->arc)[index];
}

GROUP_FUNCTION item_list open_link_centre(const pass_task *task, uint64_t index)
{
    uint64_t arc = root_to_centre(task, index);
    return list_of(common_neighbours_of(task->columns, arc), common_count(task->columns, arc), 0);
}

GROUP_FUNCTION void count_link_endpoint(pass_task *task, list_item endpoint)
{
    task->sum += table_add(&task->table, endpoint.value, MARKED_UNIT) / MARKED_UNIT;
}

GROUP_FUNCTION void add_cliques_on_triangles(const pass_task *task, uint32_t centres)
{
    const graphlet_columns *columns = task->columns;
    uint64_t tails = 0;
    uint64_t hats = 0;
    uint64_t pairs = 0;
    for (uint64_t i = group_thread(); i < centres; i += group_size()) {
        uint64_t arc = root_to_centre(task, i);
        uint64_t cliques = table_count(&task->table, (uint32_t)(arc - task->first_arc)) / MARKED_UNIT;
        tails += columns->shapes[SHAPE_TAILED_4_CLIQUE]
                     ? cliques * degree_of(task->graph, task->graph->neighbours[arc])
                     : 0;
        hats += cliques * common_count(columns, arc);
        pairs += cliques * cliques;
    }
    const arc_shape shapes[] = {SHAPE_TAILED_4_CLIQUE, SHAPE_HATTED_4_CLIQUE_SIDE,
                                SHAPE_5_CLIQUE_LESS_EDGE_INNER, SHAPE_WHEEL_SPOKE};
    const uint64_t amounts[] = {tails, hats, pairs, 2 * task->sum};
    for (unsigned i = 0; i < ARRAY_LENGTH(shapes); i++) {
        if (columns->shapes[shapes[i]]) {
            group_add_to(columns->shapes[shapes[i]] + task->arc, amounts[i]);
        }
    }
}

enum { RIMS, HATTED_BASES, OUTER_EDGES, LINK_SUMS };

GROUP_FUNCTION void sum_link_wedge(pass_task *task, list_item endpoint)
{
    uint32_t count = table_count(&task->table, endpoint.value);
    endpoint.sums[RIMS] += count / MARKED_UNIT - 1;
    if (count & MARK) {
        endpoint.sums[HATTED_BASES] += common_count(task->columns, task->first_arc + endpoint.value);
        endpoint.sums[OUTER_EDGES] += count / MARKED_UNIT;
    }
}

GROUP_FUNCTION void add_link_wedges(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    uint64_t start_to_centre = head_to_common(task->columns, task->arc, centre);
    add_to_column(shapes[SHAPE_WHEEL_RIM], start_to_centre, sums[RIMS]);
    add_to_column(shapes[SHAPE_HATTED_4_CLIQUE_BASE], start_to_centre, sums[HATTED_BASES]);
    add_to_column(shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER], root_to_centre(task, centre), sums[OUTER_EDGES]);
}

GROUP_FUNCTION void count_link_at(pass_task *task, uint64_t arc)
{
    const graphlet_columns *columns = task->columns;
    uint32_t centres = common_count(columns, arc);
    task->arc = arc;
    task->sum = 0;
    start_at_root(task, task->graph->neighbours[reverse_of(columns, arc)], 0);
    for (uint64_t i = group_thread(); i < centres; i += group_size()) {
        table_add(&task->table, common_neighbours_of(columns, arc)[i], MARK);
    }
    group_walk(task->group, task, centres, open_link_centre, count_link_endpoint);
    group_sync();
    add_cliques_on_triangles(task, centres);
    if (columns->shapes[SHAPE_WHEEL_RIM] || columns->shapes[SHAPE_HATTED_4_CLIQUE_BASE] ||
        columns->shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER]) {
        group_walk_and_sum(task->group, task, centres, open_link_centre, sum_link_wedge, LINK_SUMS,
                           add_link_wedges);
    }
}
