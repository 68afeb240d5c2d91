/* The columns of pairs.h. */
#pragma once

#include "engine/graphlet/passes/pairs.h"

GROUP_FUNCTION item_list open_all_endpoints(const pass_task *task, uint64_t index)
{
    item_list list = open_lower_endpoints(task, index);
    list.length = degree_of(task->graph, task->graph->neighbours[list.tag]);
    return items_from(list, task->size.first_key);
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
