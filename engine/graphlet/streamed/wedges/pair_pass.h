/* The shapes of passes/pairs.h and passes/weighted_cycles.h between a streamed root and the resident
 * endpoints.
 *
 * Only the endpoints have their links, so a diamond is a triangle at the endpoint whose chord joins two of
 * the root's neighbours. Columns take every pair from both its ends, and credit only the endpoint's side, so
 * that nothing goes back with the roots. */
#pragma once

#include "engine/graphlet/passes/link_arcs.h"
#include "engine/graphlet/streamed/wedges/wedge_task.h"

/* The roofs are the triangles on the root's edges to the common neighbours. */
enum { DIAMOND_WEIGHT, ROOF_WEIGHT };

HOST_DEVICE unsigned pair_weights(const wedge_plan *plan)
{
    return plan->bounds == ANY_WEDGES ? 1U + (plan->links.shapes[SHAPE_HOUSE_FLOOR] != NULL) : 0;
}

HOST_DEVICE task_size measure_pairs(const wedge_plan *plan, uint32_t root)
{
    uint64_t wedges = words_in(&plan->roots, ROOT_WEDGES)[root];
    uint32_t first = max_u32(plan->higher.first, plan->links.first_paired_vertex);
    uint32_t end = plan->bounds == ANY_WEDGES ? plan->higher.end : min_u32(root, plan->higher.end);
    return wedges < plan->centres || root < plan->links.first_paired_vertex || end <= first
               ? no_task()
               : size_task(first, end, wedges, pair_weights(plan),
                           8 * wedges + degree_of(&plan->roots.lists, root));
}

GROUP_FUNCTION item_list open_paired_centre(const pass_task *task, uint64_t index)
{
    return items_from(open_centre(task, index), task->plan->links.first_paired_vertex);
}

GROUP_FUNCTION uint32_t roofs_on_centre(const pass_task *task, uint64_t index)
{
    const uint32_t *triangles = (const uint32_t *)task->plan->roots.columns[ROOT_ARC_TRIANGLES];
    return triangles ? triangles[task->first_arc + index] : 0;
}

/* The root is no endpoint of its own, so it gets no count. */
GROUP_FUNCTION void count_paired_endpoint(pass_task *task, list_item endpoint)
{
    if (endpoint.value == task->root) {
        return;
    }
    uint32_t slot = table_insert(&task->table, endpoint.value);
    scratch_add(task->table.counts + slot, 1);
    if (pair_weights(task->plan) > ROOF_WEIGHT) {
        scratch_add_wide(table_weight(&task->table, ROOF_WEIGHT, slot), roofs_on_centre(task, endpoint.tag));
    }
}

/* Finds each from the lower end of its chord, which is the centre. Both lists rise from there. */
GROUP_FUNCTION void count_diamonds(pass_task *task, list_item endpoint)
{
    const wedge_plan *plan = task->plan;
    const graphlet_columns *links = &plan->links;
    uint32_t slot = table_find(&task->table, endpoint.value);
    uint64_t wedges = task->table.counts[slot];
    if (wedges < plan->centres) {
        return;
    }
    uint64_t arc = arc_from_endpoint(&plan->endpoints, endpoint.address);
    uint64_t first_arc = links->graph.offsets[endpoint.value];
    uint32_t chords = common_count(links, arc) - links->range.lower_counts[arc];
    const uint32_t *positions = common_neighbours_of(links, arc);
    const uint32_t *centres = plan->roots.lists.neighbours + task->first_arc;
    uint64_t diamonds = 0;
    for (uint32_t common = 0, next = (uint32_t)endpoint.tag + 1; common < chords && next < task->centres;
         common++) {
        uint32_t high = links->graph.neighbours[first_arc + positions[common]];
        next += centres[next] < high ? lower_bound_in_list(centres + next, task->centres - next, high) : 0;
        if (next < task->centres && centres[next] == high) {
            diamonds++;
            add_to_column(links->shapes[SHAPE_K23_PLUS_EDGE_SIDE], first_arc + positions[common], wedges);
            add_to_column(links->shapes[SHAPE_K23_PLUS_EDGE_CHORD], link_chord(links, arc, common), wedges);
        }
    }
    if (pair_weights(plan)) {
        add_to_column(links->shapes[SHAPE_K23_PLUS_EDGE_SIDE], arc, diamonds * wedges);
        scratch_add_wide(table_weight(&task->table, DIAMOND_WEIGHT, slot), diamonds);
    } else {
        task->group->totals[0] += (count128)(diamonds * (wedges - 2)) * K23_PLUS_EDGE_AUTOMORPHISMS;
    }
}

/* A floor is the same both ways, so only its upward arc takes it. */
GROUP_FUNCTION void credit_paired_wedge(pass_task *task, list_item endpoint)
{
    const wedge_plan *plan = task->plan;
    uint64_t *const *shapes = plan->links.shapes;
    uint32_t slot = table_find(&task->table, endpoint.value);
    if (task->table.counts[slot] < 2) {
        return;
    }
    uint64_t others = task->table.counts[slot] - 1;
    uint64_t arc = arc_from_endpoint(&plan->endpoints, endpoint.address);
    uint64_t roofs = roofs_on_centre(task, endpoint.tag);
    add_to_column(shapes[SHAPE_K23], arc, others * (others - 1));
    add_to_column(shapes[SHAPE_K23_PLUS_EDGE_PATH], arc,
                  2 * *table_weight(&task->table, DIAMOND_WEIGHT, slot));
    add_to_column(shapes[SHAPE_BANNER], arc, others * task->centres);
    add_to_column(shapes[SHAPE_HOUSE_WALL], arc, others * roofs);
    if (shapes[SHAPE_HOUSE_FLOOR] && endpoint.value < centre_at(task, endpoint.tag)) {
        add_to_column(shapes[SHAPE_HOUSE_FLOOR], arc, *table_weight(&task->table, ROOF_WEIGHT, slot) - roofs);
    }
}

GROUP_FUNCTION void count_pairs_at(pass_task *task)
{
    group_walk(task->group, task, task->centres, open_paired_centre, count_paired_endpoint);
    group_sync();
    group_walk(task->group, task, task->centres, open_paired_centre, count_diamonds);
    if (pair_weights(task->plan)) {
        group_sync();
        group_walk(task->group, task, task->centres, open_paired_centre, credit_paired_wedge);
    }
}
