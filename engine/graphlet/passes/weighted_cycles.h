/* 4-cycles with a tail or a roof: the banner and the house.
 *
 * As in cycles.h, a cycle is two wedges root-centre-endpoint below its highest vertex. The table also sums,
 * over the wedges to an endpoint, the degrees of their centres, and the triangles on their near edges and on
 * their far ones. Taking one wedge's own off leaves those of the wedges that close a cycle with it.
 *
 * The floor's column needs STEP_MIRROR. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

enum { CENTRE_DEGREES, NEAR_ROOFS, FAR_ROOFS, WEDGE_WEIGHTS };
enum { BANNERS_OUT, BANNERS_IN, WALLS_OUT, WALLS_IN, FLOORS, CYCLE_SUMS };

/* The triangles are not counted unless a house is wanted. */
GROUP_FUNCTION uint64_t weight_of_wedge(const pass_task *task, list_item endpoint, unsigned which)
{
    const uint64_t *triangles = task->columns->shapes[SHAPE_TRIANGLE];
    if (which == CENTRE_DEGREES) {
        return degree_of(task->graph, task->graph->neighbours[endpoint.tag]);
    }
    return triangles ? triangles[which == NEAR_ROOFS ? endpoint.tag : arc_at(task, endpoint.address)] : 0;
}

GROUP_FUNCTION void weigh_wedge(pass_task *task, list_item endpoint)
{
    uint32_t slot = table_insert(&task->table, endpoint.value);
    scratch_add(task->table.counts + slot, 1);
    for (unsigned which = 0; which < WEDGE_WEIGHTS; which++) {
        scratch_add_wide(table_weight(&task->table, which, slot),
                         (uint32_t)weight_of_wedge(task, endpoint, which));
    }
}

GROUP_FUNCTION void close_weighted_cycles(pass_task *task, list_item endpoint)
{
    uint32_t slot = table_find(&task->table, endpoint.value);
    uint64_t others = task->table.counts[slot] - 1;
    if (!others) {
        return;
    }
    uint64_t own[WEDGE_WEIGHTS];
    uint64_t theirs[WEDGE_WEIGHTS];
    for (unsigned which = 0; which < WEDGE_WEIGHTS; which++) {
        own[which] = weight_of_wedge(task, endpoint, which);
        theirs[which] = *table_weight(&task->table, which, slot) - own[which];
    }
    uint64_t *const *shapes = task->columns->shapes;
    uint64_t arc = arc_at(task, endpoint.address);
    uint64_t reverse = reverse_of(task->columns, arc);
    add_to_column(shapes[SHAPE_BANNER], arc, theirs[CENTRE_DEGREES]);
    add_to_column(shapes[SHAPE_BANNER], reverse, others * degree_of(task->graph, task->root));
    add_to_column(shapes[SHAPE_HOUSE_WALL], arc, theirs[FAR_ROOFS]);
    add_to_column(shapes[SHAPE_HOUSE_WALL], reverse, others * own[NEAR_ROOFS]);
    add_to_column(shapes[SHAPE_HOUSE_FLOOR], arc, theirs[NEAR_ROOFS]);
    endpoint.sums[BANNERS_OUT] += others * degree_of(task->graph, endpoint.value);
    endpoint.sums[BANNERS_IN] += theirs[CENTRE_DEGREES];
    endpoint.sums[WALLS_OUT] += others * own[FAR_ROOFS];
    endpoint.sums[WALLS_IN] += theirs[NEAR_ROOFS];
    endpoint.sums[FLOORS] += theirs[FAR_ROOFS];
}

GROUP_FUNCTION void add_weighted_cycles(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    uint64_t *const *shapes = task->columns->shapes;
    uint64_t arc = task->first_arc + centre;
    uint64_t reverse = reverse_of(task->columns, arc);
    add_to_column(shapes[SHAPE_BANNER], arc, sums[BANNERS_OUT]);
    add_to_column(shapes[SHAPE_BANNER], reverse, sums[BANNERS_IN]);
    add_to_column(shapes[SHAPE_HOUSE_WALL], arc, sums[WALLS_OUT]);
    add_to_column(shapes[SHAPE_HOUSE_WALL], reverse, sums[WALLS_IN]);
    add_to_column(shapes[SHAPE_HOUSE_FLOOR], arc, sums[FLOORS]);
}

GROUP_FUNCTION void weigh_4_cycles_at(pass_task *task, uint32_t root)
{
    uint32_t centres = in_degree_of(task->graph, root);
    start_at_root(task, root, WEDGE_WEIGHTS);
    group_walk(task->group, task, centres, open_lower_endpoints, weigh_wedge);
    group_sync();
    group_walk_and_sum(task->group, task, centres, open_lower_endpoints, close_weighted_cycles, CYCLE_SUMS,
                       add_weighted_cycles);
}
