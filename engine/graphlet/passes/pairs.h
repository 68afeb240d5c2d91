/* Shapes that hang between two vertices which need not be neighbours.
 *
 * Let w(x) be the number of common neighbours of the root and x. A diamond between the two is a triangle at
 * the root and another triangle on its far edge, the chord. Over all pairs of vertices:
 *
 *   K2,3              = sum of C(w, 3)
 *   K2,3 with an edge = sum over the pair's diamonds of (w - 2)
 *
 * Totals take each pair once, with x below the root; columns take every x.
 *
 * No list of a hub (hub_classes.h) is walked, nor that of a chord between two. Every x is first taken to
 * share only hubs with the root, which is the same for its whole class. The table then counts the other
 * wedges, and each of them adds what it changes. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

enum { DIAMOND_WEIGHT, PAIR_WEIGHTS };

/* For columns, scratch starts with these sums for each class: over its wedges, their number and the other
 * common neighbours that each meets; and its diamonds. */
enum { CLASS_WEDGES, CLASS_OTHERS, CLASS_DIAMONDS, CLASS_SUMS };

HOST_DEVICE uint64_t common_count_at(const graphlet_columns *columns, uint32_t root)
{
    const uint64_t *offsets = columns->graph.offsets;
    return columns->common_neighbours
               ? columns->common_starts[offsets[root + 1]] - columns->common_starts[offsets[root]]
               : 0;
}

HOST_DEVICE uint32_t centres_to_walk(const graphlet_columns *columns, uint32_t root)
{
    const uint32_t *centres = columns->graph.neighbours + columns->graph.offsets[root];
    uint32_t walked = degree_of(&columns->graph, root);
    while (walked && centres[walked - 1] >= columns->hubs.first_hub) {
        walked--;
    }
    return walked;
}

HOST_DEVICE uint64_t class_sum_bytes(const graphlet_columns *columns)
{
    return round_up(sizeof(uint64_t) * CLASS_SUMS * columns->hubs.class_count, 16);
}

HOST_DEVICE task_size measure_pairs(const graphlet_columns *columns, uint32_t root, bool totals)
{
    const csr_view *graph = &columns->graph;
    if (root < columns->first_paired_vertex) {
        return no_task();
    }
    uint32_t degree = degree_of(graph, root);
    uint32_t walked = centres_to_walk(columns, root);
    uint64_t wedges = totals ? wedges_below(columns, root, walked) : 0;
    for (uint32_t i = 0; !totals && i < walked; i++) {
        wedges += degree_of(graph, graph->neighbours[graph->offsets[root] + i]) - 1;
    }
    uint64_t common_neighbours = common_count_at(columns, root);
    task_size size = size_task(columns->first_paired_vertex, totals ? root : graph->vertex_count, wedges,
                               totals ? 0 : PAIR_WEIGHTS,
                               wedges + common_neighbours / degree * common_neighbours +
                                   (walked < degree ? columns->hubs.class_count : 0));
    size.bytes += walked < degree && !totals ? class_sum_bytes(columns) : 0;
    return size;
}

GROUP_FUNCTION void start_pairs_at(pass_task *task, uint32_t root, unsigned weights)
{
    const hub_classes *hubs = &task->columns->hubs;
    task->root = root;
    task->first_arc = task->graph->offsets[root];
    task->walked = centres_to_walk(task->columns, root);
    bool has_hubs = task->walked < degree_of(task->graph, root);
    task->shared = has_hubs ? hubs->shared + (uint64_t)hubs->class_of[root] * hubs->class_count : NULL;
    uint64_t bytes = has_hubs && weights ? class_sum_bytes(task->columns) : 0;
    task->table = table_open(task->group, bytes, task->size, weights);
    if (bytes) {
        group_clear(task->group->memory, bytes);
        group_sync();
    }
}

GROUP_FUNCTION shared_hubs hubs_shared_with(const pass_task *task, uint32_t endpoint)
{
    shared_hubs none = {0, 0};
    return task->shared ? task->shared[task->columns->hubs.class_of[endpoint]] : none;
}

/* The root is no endpoint of its own. */
GROUP_FUNCTION uint64_t endpoints_in_class(const pass_task *task, uint32_t number)
{
    const hub_classes *hubs = &task->columns->hubs;
    return hubs->sizes[number] - (number == hubs->class_of[task->root]);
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

/* A triangle is found at its lower end, so those at hubs have a chord between two. */
GROUP_FUNCTION uint64_t triangles_before_hubs(const pass_task *task)
{
    const uint64_t *starts = task->columns->common_starts;
    return task->columns->common_neighbours ? starts[task->first_arc + task->walked] - starts[task->first_arc]
                                            : 0;
}

/* Totals */

GROUP_FUNCTION item_list open_paired_lower_endpoints(const pass_task *task, uint64_t index)
{
    return without_unpaired(task, open_lower_endpoints(task, index));
}

/* C(w, 3) is the sum, over the wedges, of C(earlier wedges, 2). */
GROUP_FUNCTION void total_k23(pass_task *task, list_item endpoint)
{
    shared_hubs shared = hubs_shared_with(task, endpoint.value);
    uint64_t earlier = (uint64_t)table_add(&task->table, endpoint.value, 1) + shared.hubs;
    task->group->totals[0] += (count128)(earlier * (earlier - 1)) * (K23_AUTOMORPHISMS / 2);
    if (shared.chords) {
        task->group->totals[1] += (count128)shared.chords * K23_PLUS_EDGE_AUTOMORPHISMS;
    }
}

GROUP_FUNCTION void total_k23_plus_edge(pass_task *task, list_item common)
{
    uint32_t endpoint = task->graph->neighbours[common.tag + common.value];
    if (endpoint - task->size.first_key < task->size.key_range) {
        uint64_t wedges = table_count(&task->table, endpoint) + hubs_shared_with(task, endpoint).hubs;
        task->group->totals[1] += (count128)(K23_PLUS_EDGE_AUTOMORPHISMS * (max_u64(2, wedges) - 2));
    }
}

/* These pairs are met from both ends, so each gives half. */
GROUP_FUNCTION void total_classes(pass_task *task)
{
    for (uint32_t number = group_thread(); number < task->columns->hubs.class_count; number += group_size()) {
        uint64_t hubs = task->shared[number].hubs;
        if (hubs > 2) {
            count128 pairs = (count128)endpoints_in_class(task, number) * (hubs - 2);
            task->group->totals[0] += pairs * (hubs * (hubs - 1) * K23_AUTOMORPHISMS / 12);
            task->group->totals[1] += pairs * task->shared[number].chords * (K23_PLUS_EDGE_AUTOMORPHISMS / 2);
        }
    }
}

GROUP_FUNCTION void total_pairs_at(pass_task *task, uint32_t root)
{
    start_pairs_at(task, root, 0);
    if (task->shared) {
        total_classes(task);
    }
    group_walk(task->group, task, task->walked, open_paired_lower_endpoints, total_k23);
    group_sync();
    group_walk(task->group, task, triangles_before_hubs(task), open_chord, total_k23_plus_edge);
}

/* Columns */

GROUP_FUNCTION item_list open_all_endpoints(const pass_task *task, uint64_t index)
{
    item_list list = open_lower_endpoints(task, index);
    list.length = degree_of(task->graph, task->graph->neighbours[list.tag]);
    return without_unpaired(task, list);
}

GROUP_FUNCTION uint64_t *sums_of_class(const pass_task *task, uint32_t number)
{
    return task->group->memory + (uint64_t)CLASS_SUMS * number;
}

GROUP_FUNCTION void count_paired_endpoint(pass_task *task, list_item endpoint)
{
    if (endpoint.value == task->root) {
        return;
    }
    uint32_t earlier = table_add(&task->table, endpoint.value, 1);
    uint32_t hubs = hubs_shared_with(task, endpoint.value).hubs;
    if (hubs) {
        uint64_t *sums = sums_of_class(task, task->columns->hubs.class_of[endpoint.value]);
        scratch_add_wide(sums + CLASS_WEDGES, 1);
        scratch_add_wide(sums + CLASS_OTHERS, earlier + hubs - 1);
    }
}

GROUP_FUNCTION void count_diamond(pass_task *task, list_item common)
{
    uint32_t endpoint = task->graph->neighbours[common.tag + common.value];
    if (endpoint == task->root) {
        return;
    }
    uint32_t slot = table_find(&task->table, endpoint);
    uint32_t hubs = hubs_shared_with(task, endpoint).hubs;
    scratch_add_wide(table_weight(&task->table, DIAMOND_WEIGHT, slot), 1);
    common.sums[0] += task->table.counts[slot] + hubs;
    if (hubs) {
        scratch_add_wide(sums_of_class(task, task->columns->hubs.class_of[endpoint]) + CLASS_DIAMONDS, 1);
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

enum { K23S, DIAMONDS_BESIDE, WEDGE_SUMS };

GROUP_FUNCTION void sum_wedge(pass_task *task, list_item endpoint)
{
    if (endpoint.value != task->root) {
        uint32_t slot = table_find(&task->table, endpoint.value);
        shared_hubs shared = hubs_shared_with(task, endpoint.value);
        uint64_t others = task->table.counts[slot] + shared.hubs - 1;
        endpoint.sums[K23S] += others * (others - 1);
        endpoint.sums[DIAMONDS_BESIDE] += *table_weight(&task->table, DIAMOND_WEIGHT, slot) + shared.chords;
    }
}

GROUP_FUNCTION void add_wedges(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    add_to_column(shapes[SHAPE_K23], task->first_arc + centre, sums[K23S]);
    add_to_column(shapes[SHAPE_K23_PLUS_EDGE_PATH], task->first_arc + centre, 2 * sums[DIAMONDS_BESIDE]);
}

GROUP_FUNCTION uint32_t hub_on_arc(const pass_task *task, uint64_t arc)
{
    return task->graph->vertex_count - 1 - task->graph->neighbours[arc];
}

GROUP_FUNCTION item_list classes_on_arc(const pass_task *task, uint64_t arc, uint64_t tag)
{
    const hub_classes *hubs = &task->columns->hubs;
    uint64_t hub = hub_on_arc(task, arc);
    return list_of(hubs->classes_at + hub * hubs->class_count, hubs->class_counts[hub], tag);
}

GROUP_FUNCTION item_list open_hub(const pass_task *task, uint64_t index)
{
    return classes_on_arc(task, task->first_arc + task->walked + index, 0);
}

GROUP_FUNCTION void sum_class_at_hub(pass_task *task, list_item number)
{
    const uint64_t *sums = sums_of_class(task, number.value);
    shared_hubs shared = task->shared[number.value];
    uint64_t endpoints = endpoints_in_class(task, number.value);
    uint64_t others = shared.hubs - 1U;
    number.sums[K23S] += endpoints * others * (others - 1) + 2 * sums[CLASS_OTHERS];
    number.sums[DIAMONDS_BESIDE] += endpoints * shared.chords + sums[CLASS_DIAMONDS];
}

GROUP_FUNCTION void add_wedges_at_hub(const pass_task *task, uint64_t index, const uint64_t *sums)
{
    add_wedges(task, task->walked + index, sums);
}

/* The classes at its first hub, tagged with its second. */
GROUP_FUNCTION item_list open_hub_chord(const pass_task *task, uint64_t index)
{
    root_triangle found;
    return find_root_triangle(task, triangles_before_hubs(task) + index, &found)
               ? classes_on_arc(task, found.to_first, hub_on_arc(task, found.to_second))
               : list_of(NULL, 0, 0);
}

GROUP_FUNCTION void sum_class_at_chord(pass_task *task, list_item number)
{
    if (task->columns->hubs.hubs_of[number.value] >> number.tag & 1U) {
        number.sums[0] += endpoints_in_class(task, number.value) * task->shared[number.value].hubs +
                          sums_of_class(task, number.value)[CLASS_WEDGES];
    }
}

GROUP_FUNCTION void add_diamonds_at_hubs(const pass_task *task, uint64_t index, const uint64_t *sums)
{
    add_diamonds(task, triangles_before_hubs(task) + index, sums);
}

GROUP_FUNCTION void count_pairs_at(pass_task *task, uint32_t root)
{
    start_pairs_at(task, root, PAIR_WEIGHTS);
    uint64_t triangles = triangles_before_hubs(task);
    group_walk(task->group, task, task->walked, open_all_endpoints, count_paired_endpoint);
    group_sync();
    group_walk_and_sum(task->group, task, triangles, open_chord, count_diamond, 1, add_diamonds);
    group_sync();
    group_walk_and_sum(task->group, task, task->walked, open_all_endpoints, sum_wedge, WEDGE_SUMS,
                       add_wedges);
    if (task->shared) {
        group_sync();
        group_walk_and_sum(task->group, task, degree_of(task->graph, root) - task->walked, open_hub,
                           sum_class_at_hub, WEDGE_SUMS, add_wedges_at_hub);
        group_sync();
        group_walk_and_sum(task->group, task, common_count_at(task->columns, root) - triangles,
                           open_hub_chord, sum_class_at_chord, 1, add_diamonds_at_hubs);
    }
}
