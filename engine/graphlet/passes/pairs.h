/* Shapes that hang between two vertices which need not be neighbours.
 *
 * The table holds w(x), the number of common neighbours of the root and x. A diamond between the two is a
 * triangle at the root and another triangle on its far edge, the chord. Over all pairs of vertices:
 *
 *   K2,3              = sum of C(w, 3)
 *   K2,3 with an edge = sum over the pair's diamonds of (w - 2)
 *
 * Totals take each pair once, with x below the root; columns take every x. A pair adds to a total only with
 * three common neighbours, so totals need not walk the lists of the root's two highest: an endpoint is found
 * through another, and those two are then looked up. That keeps one or two hubs from costing their square. */
#pragma once

#include "engine/graph/hub_bitmap.h"
#include "engine/graphlet/passes/pass_task.h"

enum { ROOF_WEIGHT, DIAMOND_WEIGHT, PAIR_WEIGHTS };

HOST_DEVICE uint64_t common_count_at(const graphlet_columns *columns, uint32_t root)
{
    const uint64_t *offsets = columns->graph.offsets;
    return columns->common_neighbours
               ? columns->common_starts[offsets[root + 1]] - columns->common_starts[offsets[root]]
               : 0;
}

/* All but those of the last two whose lists are far longer than the others together. */
HOST_DEVICE uint32_t centres_to_walk(const graphlet_columns *columns, uint32_t root)
{
    enum { STEPS_PER_LOOKUP = 4 };
    const csr_view *graph = &columns->graph;
    uint32_t degree = degree_of(graph, root);
    for (uint32_t walked = degree - 2; walked < degree; walked++) {
        uint64_t arc = graph->offsets[root] + walked;
        uint64_t most_wedges = (uint64_t)walked * degree_of(graph, graph->neighbours[arc - 1]);
        if (columns->reverse_positions[arc] > STEPS_PER_LOOKUP * most_wedges) {
            return walked;
        }
    }
    return degree;
}

HOST_DEVICE task_size measure_pairs(const graphlet_columns *columns, uint32_t root, bool totals)
{
    const csr_view *graph = &columns->graph;
    if (root < columns->first_paired_vertex) {
        return no_task();
    }
    uint32_t degree = degree_of(graph, root);
    uint64_t wedges = totals ? wedges_below(columns, root, centres_to_walk(columns, root)) : 0;
    for (uint64_t arc = graph->offsets[root]; !totals && arc < graph->offsets[root + 1]; arc++) {
        wedges += degree_of(graph, graph->neighbours[arc]) - 1;
    }
    uint64_t common_neighbours = common_count_at(columns, root);
    return size_task(columns->first_paired_vertex, totals ? root : graph->vertex_count, wedges,
                     totals ? 0 : PAIR_WEIGHTS, wedges + common_neighbours / degree * common_neighbours);
}

GROUP_FUNCTION item_list without_unpaired(const pass_task *task, item_list list)
{
    if (list.length && list.items[0] < task->size.first_key) {
        uint64_t skipped = lower_bound_in_list(list.items, list.length, task->size.first_key);
        return list_of(list.items + skipped, list.length - skipped, list.tag);
    }
    return list;
}

/* One entry in the lists of common neighbours of the root's arcs. */
typedef struct {
    uint64_t to_first, to_second, chord;
} root_triangle;

/* Each triangle is listed twice, and found once. */
GROUP_FUNCTION bool find_root_triangle(const pass_task *task, uint64_t index, root_triangle *found)
{
    const graphlet_columns *columns = task->columns;
    const uint64_t *starts = columns->common_starts + task->first_arc;
    uint64_t entry = starts[0] + index;
    found->to_first = task->first_arc + segment_of(starts, degree_of(task->graph, task->root), entry);
    found->to_second = task->first_arc + columns->common_neighbours[entry];
    if (found->to_second < found->to_first) {
        return false;
    }
    found->chord = head_to_common(columns, found->to_first, entry - columns->common_starts[found->to_first]);
    return true;
}

/* Tagged with the arc that the chord's common neighbours are counted from. */
GROUP_FUNCTION item_list open_chord(const pass_task *task, uint64_t index)
{
    root_triangle found;
    if (!find_root_triangle(task, index, &found)) {
        return list_of(NULL, 0, 0);
    }
    return list_of(common_neighbours_of(task->columns, found.chord), common_count(task->columns, found.chord),
                   task->graph->offsets[task->graph->neighbours[found.to_first]]);
}

GROUP_FUNCTION item_list open_paired_lower_endpoints(const pass_task *task, uint64_t index)
{
    return without_unpaired(task, open_lower_endpoints(task, index));
}

/* C(w, 3) is the sum, over the wedges, of C(earlier wedges, 2). */
GROUP_FUNCTION void complete_k23s(pass_task *task, uint64_t earlier)
{
    task->group->totals[0] += (count128)(earlier * (earlier - 1)) * (K23_AUTOMORPHISMS / 2);
}

GROUP_FUNCTION void total_k23(pass_task *task, list_item endpoint)
{
    complete_k23s(task, table_add(&task->table, endpoint.value, 1));
}

GROUP_FUNCTION void look_up_centres(pass_task *task, uint32_t walked, uint32_t degree)
{
    uint32_t *counts = task->table.counts;
    for (uint32_t slot = group_thread(); slot < task->table.slots; slot += group_size()) {
        for (uint32_t centre = walked; counts[slot] && centre < degree; centre++) {
            if (listed_arcs_between(task->graph, false, table_key(&task->table, slot),
                                    task->graph->neighbours[task->first_arc + centre])) {
                complete_k23s(task, counts[slot]++);
            }
        }
    }
}

GROUP_FUNCTION void total_k23_plus_edge(pass_task *task, list_item common)
{
    uint32_t endpoint = task->graph->neighbours[common.tag + common.value];
    if (endpoint - task->size.first_key < task->size.key_range) {
        uint64_t others = max_u32(2, table_count(&task->table, endpoint)) - 2;
        task->group->totals[1] += (count128)(K23_PLUS_EDGE_AUTOMORPHISMS * others);
    }
}

GROUP_FUNCTION void total_pairs_at(pass_task *task, uint32_t root)
{
    uint32_t degree = degree_of(task->graph, root);
    uint32_t walked = centres_to_walk(task->columns, root);
    start_at_root(task, root, 0);
    group_walk(task->group, task, walked, open_paired_lower_endpoints, total_k23);
    group_sync();
    if (walked < degree) {
        look_up_centres(task, walked, degree);
        group_sync();
    }
    group_walk(task->group, task, common_count_at(task->columns, root), open_chord, total_k23_plus_edge);
}

GROUP_FUNCTION item_list open_all_endpoints(const pass_task *task, uint64_t index)
{
    item_list list = open_lower_endpoints(task, index);
    list.length = degree_of(task->graph, task->graph->neighbours[list.tag]);
    return without_unpaired(task, list);
}

GROUP_FUNCTION void count_endpoint_and_roofs(pass_task *task, list_item endpoint)
{
    if (endpoint.value != task->root) {
        uint32_t slot = table_insert(&task->table, endpoint.value);
        scratch_add(task->table.counts + slot, 1);
        scratch_add_wide(table_weight(&task->table, ROOF_WEIGHT, slot),
                         common_count(task->columns, arc_at(task, endpoint.address)));
    }
}

GROUP_FUNCTION void count_diamond(pass_task *task, list_item common)
{
    uint32_t endpoint = task->graph->neighbours[common.tag + common.value];
    if (endpoint != task->root) {
        uint32_t slot = table_find(&task->table, endpoint);
        scratch_add_wide(table_weight(&task->table, DIAMOND_WEIGHT, slot), 2);
        common.sums[0] += task->table.counts[slot];
    }
}

/* The chord's column needs STEP_MIRROR. */
GROUP_FUNCTION void add_diamonds(const pass_task *task, uint64_t index, const uint64_t *sums)
{
    root_triangle found;
    if (find_root_triangle(task, index, &found)) {
        add_to_column(task->columns->shapes[SHAPE_K23_PLUS_EDGE_SIDE], found.to_first, sums[0]);
        add_to_column(task->columns->shapes[SHAPE_K23_PLUS_EDGE_SIDE], found.to_second, sums[0]);
        add_to_column(task->columns->shapes[SHAPE_K23_PLUS_EDGE_CHORD], found.chord, sums[0]);
    }
}

enum { BANNERS, HOUSE_WALLS, HOUSE_FLOORS, K23S, PATHS_BESIDE_DIAMONDS, WEDGE_SUMS };

GROUP_FUNCTION void sum_wedge(pass_task *task, list_item endpoint)
{
    if (endpoint.value == task->root) {
        return;
    }
    uint32_t slot = table_find(&task->table, endpoint.value);
    uint64_t others = task->table.counts[slot] - 1;
    uint64_t roofs = common_count(task->columns, arc_at(task, endpoint.address));
    endpoint.sums[BANNERS] += others * degree_of(task->graph, endpoint.value);
    endpoint.sums[HOUSE_WALLS] += others * roofs;
    endpoint.sums[HOUSE_FLOORS] += *table_weight(&task->table, ROOF_WEIGHT, slot) - roofs;
    endpoint.sums[K23S] += others * (others - 1);
    endpoint.sums[PATHS_BESIDE_DIAMONDS] += *table_weight(&task->table, DIAMOND_WEIGHT, slot);
}

GROUP_FUNCTION void add_wedges(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    uint64_t arc = task->first_arc + centre;
    add_to_column(shapes[SHAPE_BANNER], arc, sums[BANNERS]);
    add_to_column(shapes[SHAPE_HOUSE_WALL], arc, sums[HOUSE_WALLS]);
    add_to_column(shapes[SHAPE_HOUSE_FLOOR], arc, sums[HOUSE_FLOORS]);
    add_to_column(shapes[SHAPE_K23], arc, sums[K23S]);
    add_to_column(shapes[SHAPE_K23_PLUS_EDGE_PATH], arc, sums[PATHS_BESIDE_DIAMONDS]);
}

GROUP_FUNCTION void count_pairs_at(pass_task *task, uint32_t root)
{
    uint32_t degree = degree_of(task->graph, root);
    start_at_root(task, root, PAIR_WEIGHTS);
    group_walk(task->group, task, degree, open_all_endpoints, count_endpoint_and_roofs);
    group_sync();
    group_walk_and_sum(task->group, task, common_count_at(task->columns, root), open_chord, count_diamond, 1,
                       add_diamonds);
    group_sync();
    group_walk_and_sum(task->group, task, degree, open_all_endpoints, sum_wedge, WEDGE_SUMS, add_wedges);
}
