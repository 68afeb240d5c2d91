/* Shapes with a vertex that touches all the others, found in its link: the graph among its neighbours.
 *
 * A task is the arc from that root to one neighbour, the start. The lists of common neighbours of the root's
 * arcs are the link's own neighbour lists, so the table counts the link's wedges start-centre-endpoint by
 * their endpoint.
 *
 * A wheel is a 4-cycle in the link, and is found once, from its highest vertex. The 4-cliques on an edge are
 * found once too, in the link of its lower end. There the centres are marked: the count of a marked endpoint
 * is the number of 4-cliques on its triangle with the edge. Either way, a list that is walked is no longer
 * than that of the triangle's lowest corner, so two hubs with many common neighbours cost no square.
 *
 * The rim's column needs STEP_MIRROR. */
#pragma once

#include "engine/graphlet/passes/link_arcs.h"
#include "engine/graphlet/passes/pass_task.h"

enum { LONGEST_MEASURED_LINK = 1024 };

/* For a marked endpoint, the triangles on its edge to the start. */
HOST_DEVICE unsigned link_weights(const graphlet_columns *columns)
{
    return columns->shapes[SHAPE_HATTED_4_CLIQUE_BASE] != NULL;
}

HOST_DEVICE task_size measure_link(const graphlet_columns *columns, uint64_t arc)
{
    uint32_t centres = common_count(columns, arc);
    if (centres < 2) {
        return no_task();
    }
    uint32_t root = link_root(columns, arc);
    uint32_t degree = degree_of(&columns->graph, root);
    /* Its table is dense anyway, and one thread would take long to count the wedges. */
    if (centres > LONGEST_MEASURED_LINK && centres > degree / 16) {
        return size_task(0, degree, degree, link_weights(columns), (uint64_t)centres * centres);
    }
    uint64_t first_arc = columns->graph.offsets[root];
    const uint32_t *positions = common_neighbours_of(columns, arc);
    bool leads_up = root < columns->graph.neighbours[arc];
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < centres; i++) {
        /* Read whether it counts or not, so that a GPU thread can wait for several reads at once. */
        uint32_t common = common_count(columns, first_arc + positions[i]);
        wedges += leads_up || first_arc + positions[i] < arc ? common : 0;
    }
    return size_task(0, degree, wedges + centres, link_weights(columns), wedges);
}

GROUP_FUNCTION uint64_t root_to_centre(const pass_task *task, uint64_t index)
{
    return task->first_arc + common_neighbours_of(task->columns, task->arc)[index];
}

/* Tagged with the arc to it. */
GROUP_FUNCTION item_list open_link_centre(const pass_task *task, uint64_t index)
{
    uint64_t arc = root_to_centre(task, index);
    return list_of(common_neighbours_of(task->columns, arc), common_count(task->columns, arc), arc);
}

GROUP_FUNCTION item_list open_lower_link_centre(const pass_task *task, uint64_t index)
{
    return root_to_centre(task, index) < task->arc ? open_link_centre(task, index) : list_of(NULL, 0, 0);
}

GROUP_FUNCTION item_list open_higher_link_centre(const pass_task *task, uint64_t index)
{
    return root_to_centre(task, index) > task->arc ? open_link_centre(task, index) : list_of(NULL, 0, 0);
}

/* Wheels */

GROUP_FUNCTION bool is_below_start(const pass_task *task, list_item endpoint)
{
    return task->first_arc + endpoint.value < task->arc;
}

GROUP_FUNCTION void count_wheels(pass_task *task, list_item endpoint)
{
    uint32_t earlier = table_add(&task->table, endpoint.value, MARKED_UNIT) / MARKED_UNIT;
    task->sum += is_below_start(task, endpoint) ? earlier : 0;
}

GROUP_FUNCTION uint64_t wheels_on_wedge(const pass_task *task, list_item endpoint)
{
    return is_below_start(task, endpoint) ? table_count(&task->table, endpoint.value) / MARKED_UNIT - 1 : 0;
}

GROUP_FUNCTION void sum_wheels(pass_task *task, list_item endpoint)
{
    endpoint.sums[0] += wheels_on_wedge(task, endpoint);
}

GROUP_FUNCTION void credit_far_rim(pass_task *task, list_item endpoint)
{
    const graphlet_columns *columns = task->columns;
    uint64_t wheels = wheels_on_wedge(task, endpoint);
    if (wheels) {
        uint64_t index = (uint64_t)(endpoint.address - common_neighbours_of(columns, endpoint.tag));
        add_to_column(columns->shapes[SHAPE_WHEEL_RIM], link_chord(columns, endpoint.tag, index), wheels);
        endpoint.sums[0] += wheels;
    }
}

GROUP_FUNCTION void credit_centre_of_wheels(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    add_to_column(shapes[SHAPE_WHEEL_SPOKE], root_to_centre(task, centre), 2 * sums[0]);
    if (shapes[SHAPE_WHEEL_RIM]) {
        add_to_column(shapes[SHAPE_WHEEL_RIM], link_chord(task->columns, task->arc, centre), sums[0]);
    }
}

GROUP_FUNCTION void credit_wheels(pass_task *task, uint32_t centres)
{
    uint64_t *spokes = task->columns->shapes[SHAPE_WHEEL_SPOKE];
    if (task->columns->shapes[SHAPE_WHEEL_RIM]) {
        group_walk_and_sum(task->group, task, centres, open_lower_link_centre, credit_far_rim, 1,
                           credit_centre_of_wheels);
    } else if (spokes) {
        group_walk_and_sum(task->group, task, centres, open_lower_link_centre, sum_wheels, 1,
                           credit_centre_of_wheels);
    }
    if (!spokes) {
        return;
    }
    group_add_to(spokes + task->arc, 2 * task->sum);
    for (uint32_t slot = group_thread(); slot < task->table.slots; slot += group_size()) {
        uint64_t wedges = task->table.counts[slot] / MARKED_UNIT;
        uint64_t arc = task->first_arc + table_key(&task->table, slot);
        if (wedges > 1 && arc < task->arc) {
            add_to_column(spokes, arc, wedges * (wedges - 1));
        }
    }
}

/* 4-cliques */

GROUP_FUNCTION void count_link_endpoint(pass_task *task, list_item endpoint)
{
    table_add(&task->table, endpoint.value, MARKED_UNIT);
}

GROUP_FUNCTION void mark_centres(pass_task *task, uint32_t centres)
{
    const graphlet_columns *columns = task->columns;
    for (uint64_t i = group_thread(); i < centres; i += group_size()) {
        uint32_t slot = table_insert(&task->table, common_neighbours_of(columns, task->arc)[i]);
        scratch_add(task->table.counts + slot, MARK);
        if (link_weights(columns)) {
            *table_weight(&task->table, 0, slot) = triangles_on_chord(columns, task->arc, i);
        }
    }
}

GROUP_FUNCTION void add_cliques_on_triangles(const pass_task *task, uint32_t centres)
{
    const graphlet_columns *columns = task->columns;
    uint64_t *const *shapes = columns->shapes;
    uint64_t tails = 0;
    uint64_t hats[2] = {0, 0}; /* On the root's side, and on the start's. */
    uint64_t pairs = 0;
    for (uint64_t i = group_thread(); i < centres; i += group_size()) {
        uint64_t arc = root_to_centre(task, i);
        uint64_t cliques = table_count(&task->table, (uint32_t)(arc - task->first_arc)) / MARKED_UNIT;
        tails += shapes[SHAPE_TAILED_4_CLIQUE] ? cliques * degree_of_head(columns, arc) : 0;
        if (shapes[SHAPE_HATTED_4_CLIQUE_SIDE]) {
            hats[0] += cliques * common_count(columns, arc);
            hats[1] += cliques * triangles_on_chord(columns, task->arc, i);
        }
        pairs += cliques * cliques;
    }
    const arc_shape names[] = {SHAPE_TAILED_4_CLIQUE, SHAPE_HATTED_4_CLIQUE_SIDE,
                               SHAPE_5_CLIQUE_LESS_EDGE_INNER};
    for (unsigned side = 0; side < 2; side++) {
        const uint64_t amounts[] = {tails, hats[side], pairs};
        for (unsigned i = 0; i < ARRAY_LENGTH(names); i++) {
            if (shapes[names[i]]) {
                group_add_to(shapes[names[i]] + (side ? link_reverse(columns, task->arc) : task->arc),
                             amounts[i]);
            }
        }
    }
}

enum { OUTER_EDGES, ROOT_BASES, START_BASES, CLIQUE_SUMS };

GROUP_FUNCTION void sum_link_clique(pass_task *task, list_item endpoint)
{
    uint32_t slot = table_find(&task->table, endpoint.value);
    uint32_t count = task->table.counts[slot];
    endpoint.sums[OUTER_EDGES] += (uint64_t)((count & MARK) * (count / MARKED_UNIT));
    if (link_weights(task->columns) && count & MARK) {
        endpoint.sums[ROOT_BASES] += *table_weight(&task->table, 0, slot);
        endpoint.sums[START_BASES] += common_count(task->columns, task->first_arc + endpoint.value);
    }
}

GROUP_FUNCTION void add_link_cliques(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    uint64_t from_root = root_to_centre(task, centre);
    uint64_t from_start = link_chord(task->columns, task->arc, centre);
    add_to_column(shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER], from_root, sums[OUTER_EDGES]);
    add_to_column(shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER], from_start, sums[OUTER_EDGES]);
    add_to_column(shapes[SHAPE_HATTED_4_CLIQUE_BASE], from_root, sums[ROOT_BASES]);
    add_to_column(shapes[SHAPE_HATTED_4_CLIQUE_BASE], from_start, sums[START_BASES]);
}

GROUP_FUNCTION void count_link_at(pass_task *task, uint64_t arc)
{
    const graphlet_columns *columns = task->columns;
    uint32_t centres = common_count(columns, arc);
    task->arc = arc;
    task->sum = 0;
    start_at_root(task, link_root(columns, arc), link_weights(columns));
    group_walk(task->group, task, centres, open_lower_link_centre, count_wheels);
    task->group->totals[0] += (count128)task->sum * WHEEL_AUTOMORPHISMS;
    group_sync();
    credit_wheels(task, centres);
    if (task->root > task->graph->neighbours[arc]) {
        return;
    }
    group_sync();
    mark_centres(task, centres);
    group_walk(task->group, task, centres, open_higher_link_centre, count_link_endpoint);
    group_sync();
    add_cliques_on_triangles(task, centres);
    if (columns->shapes[SHAPE_HATTED_4_CLIQUE_BASE] || columns->shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER]) {
        group_walk_and_sum(task->group, task, centres, open_link_centre, sum_link_clique, CLIQUE_SUMS,
                           add_link_cliques);
    }
}
