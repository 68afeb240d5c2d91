/* Shapes that hang between two vertices which need not be neighbours.
 *
 * The table counts the common neighbours of the root and each end, whatever their rank. A diamond between the
 * two is a triangle at the root and another apex of its far side, the chord. Totals take each pair once, with
 * the end below the root; columns take every end. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

enum { ROOF_WEIGHT, DIAMOND_WEIGHT, PAIR_WEIGHTS };

HOST_DEVICE uint64_t apexes_at(const graphlet_work *work, uint32_t root)
{
    const uint64_t *offsets = work->graph.offsets;
    return work->apexes ? work->apex_starts[offsets[root + 1]] - work->apex_starts[offsets[root]] : 0;
}

HOST_DEVICE task_size measure_pairs(const graphlet_work *work, uint32_t root, bool totals)
{
    const graph_view *graph = &work->graph;
    if (root < work->first_paired_rank) {
        return no_task();
    }
    uint32_t degree = degree_of(graph, root);
    uint64_t wedges = totals ? wedges_below(work, root, degree) : 0;
    for (uint64_t arc = graph->offsets[root]; !totals && arc < graph->offsets[root + 1]; arc++) {
        wedges += degree_of(graph, graph->neighbours[arc]) - 1;
    }
    uint64_t apexes = apexes_at(work, root);
    return size_task(work->first_paired_rank, totals ? root : graph->vertex_count, wedges,
                     totals ? 0 : PAIR_WEIGHTS, wedges + apexes / degree * apexes);
}

CREW_FUNCTION item_list without_unpaired(const pass_task *task, item_list list)
{
    if (list.length && list.items[0] < task->size.first_key) {
        uint64_t skipped = lower_bound_in_list(list.items, list.length, task->size.first_key);
        return list_of(list.items + skipped, list.length - skipped, list.tag);
    }
    return list;
}

/* One entry in the apex lists of the root's arcs. */
typedef struct {
    uint64_t to_first, to_second, chord;
} root_triangle;

/* Each triangle is listed twice, and found once. */
CREW_FUNCTION bool find_root_triangle(const pass_task *task, uint64_t index, root_triangle *found)
{
    const graphlet_work *work = task->work;
    const uint64_t *starts = work->apex_starts + task->first_arc;
    uint64_t entry = starts[0] + index;
    found->to_first = task->first_arc + segment_of(starts, degree_of(task->graph, task->root), entry);
    found->to_second = task->first_arc + work->apexes[entry];
    if (found->to_second < found->to_first) {
        return false;
    }
    found->chord = head_to_apex(work, found->to_first, entry - work->apex_starts[found->to_first]);
    return true;
}

/* Tagged with the arc that the chord's apexes are counted from. */
CREW_FUNCTION item_list open_chord(const pass_task *task, uint64_t index)
{
    root_triangle found;
    if (!find_root_triangle(task, index, &found)) {
        return list_of(NULL, 0, 0);
    }
    return list_of(apexes_of(task->work, found.chord), apex_count(task->work, found.chord),
                   task->graph->offsets[task->graph->neighbours[found.to_first]]);
}

CREW_FUNCTION item_list open_paired_lower_ends(const pass_task *task, uint64_t index)
{
    return without_unpaired(task, open_lower_ends(task, index));
}

/* K2,3 has twelve mappings, and this wedge completes one with every two earlier ones. */
CREW_FUNCTION void total_k23(pass_task *task, list_item end)
{
    uint64_t earlier = table_add(&task->table, end.value, 1);
    task->team->totals[0] += (count128)(earlier * (earlier - 1)) * 6;
}

/* The pattern has four mappings, and takes one common neighbour that is not on the chord. */
CREW_FUNCTION void total_k23_plus_edge(pass_task *task, list_item apex)
{
    uint32_t end = task->graph->neighbours[apex.tag + apex.value];
    if (end - task->size.first_key < task->size.key_range) {
        uint64_t mappings = 4 * (uint64_t)(table_count(&task->table, end) - 2);
        task->team->totals[1] += mappings;
    }
}

CREW_FUNCTION void total_pairs_at(pass_task *task, uint32_t root)
{
    start_at_root(task, root, 0);
    crew_walk(task->team, task, degree_of(task->graph, root), open_paired_lower_ends, total_k23);
    crew_sync();
    crew_walk(task->team, task, apexes_at(task->work, root), open_chord, total_k23_plus_edge);
}

CREW_FUNCTION item_list open_all_ends(const pass_task *task, uint64_t index)
{
    item_list list = open_lower_ends(task, index);
    list.length = degree_of(task->graph, task->graph->neighbours[list.tag]);
    return without_unpaired(task, list);
}

CREW_FUNCTION void count_end_and_roofs(pass_task *task, list_item end)
{
    if (end.value != task->root) {
        uint32_t slot = table_insert(&task->table, end.value);
        scratch_add(task->table.counts + slot, 1);
        scratch_add_wide(table_weight(&task->table, ROOF_WEIGHT, slot),
                         apex_count(task->work, arc_at(task, end.address)));
    }
}

CREW_FUNCTION void count_diamond(pass_task *task, list_item apex)
{
    uint32_t end = task->graph->neighbours[apex.tag + apex.value];
    if (end != task->root) {
        uint32_t slot = table_find(&task->table, end);
        scratch_add_wide(table_weight(&task->table, DIAMOND_WEIGHT, slot), 2);
        apex.sums[0] += task->table.counts[slot];
    }
}

/* The chord's column needs STEP_MIRROR. */
CREW_FUNCTION void add_diamonds(const pass_task *task, uint64_t index, const uint64_t *sums)
{
    root_triangle found;
    if (find_root_triangle(task, index, &found)) {
        add_to_column(task->work->shapes[SHAPE_K23_PLUS_EDGE_SIDE], found.to_first, sums[0]);
        add_to_column(task->work->shapes[SHAPE_K23_PLUS_EDGE_SIDE], found.to_second, sums[0]);
        add_to_column(task->work->shapes[SHAPE_K23_PLUS_EDGE_CHORD], found.chord, sums[0]);
    }
}

enum { BANNERS, HOUSE_WALLS, HOUSE_FLOORS, K23S, PATHS_BESIDE_DIAMONDS, WEDGE_SUMS };

CREW_FUNCTION void sum_wedge(pass_task *task, list_item end)
{
    if (end.value == task->root) {
        return;
    }
    uint32_t slot = table_find(&task->table, end.value);
    uint64_t others = task->table.counts[slot] - 1;
    uint64_t roofs = apex_count(task->work, arc_at(task, end.address));
    end.sums[BANNERS] += others * degree_of(task->graph, end.value);
    end.sums[HOUSE_WALLS] += others * roofs;
    end.sums[HOUSE_FLOORS] += *table_weight(&task->table, ROOF_WEIGHT, slot) - roofs;
    end.sums[K23S] += others * (others - 1);
    end.sums[PATHS_BESIDE_DIAMONDS] += *table_weight(&task->table, DIAMOND_WEIGHT, slot);
}

CREW_FUNCTION void add_wedges(const pass_task *task, uint64_t middle, const uint64_t *sums)
{
    uint64_t *const *shapes = task->work->shapes;
    uint64_t arc = task->first_arc + middle;
    add_to_column(shapes[SHAPE_BANNER], arc, sums[BANNERS]);
    add_to_column(shapes[SHAPE_HOUSE_WALL], arc, sums[HOUSE_WALLS]);
    add_to_column(shapes[SHAPE_HOUSE_FLOOR], arc, sums[HOUSE_FLOORS]);
    add_to_column(shapes[SHAPE_K23], arc, sums[K23S]);
    add_to_column(shapes[SHAPE_K23_PLUS_EDGE_PATH], arc, sums[PATHS_BESIDE_DIAMONDS]);
}

CREW_FUNCTION void count_pairs_at(pass_task *task, uint32_t root)
{
    uint32_t degree = degree_of(task->graph, root);
    start_at_root(task, root, PAIR_WEIGHTS);
    crew_walk(task->team, task, degree, open_all_ends, count_end_and_roofs);
    crew_sync();
    crew_walk_and_sum(task->team, task, apexes_at(task->work, root), open_chord, count_diamond, 1,
                      add_diamonds);
    crew_sync();
    crew_walk_and_sum(task->team, task, degree, open_all_ends, sum_wedge, WEDGE_SUMS, add_wedges);
}
