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
                               (totals ? 1 : 2) * (wedges + common_neighbours / degree * common_neighbours) +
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
