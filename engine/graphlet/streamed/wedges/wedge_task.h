/* One thread's view of a streamed root, whose wedges end in the resident ranges. */
#pragma once

#include "engine/graphlet/streamed/wedges/streamed_wedges.h"
#include "engine/runtime/passes/key_table.h"

struct pass_task {
    const wedge_plan *plan;
    pass_group *group;
    key_table table;
    uint32_t root, centres;
    uint64_t first_arc;
};

GROUP_FUNCTION uint32_t centre_at(const pass_task *task, uint64_t index)
{
    return task->plan->roots.lists.neighbours[task->first_arc + index];
}

/* Tagged with the centre's place among the root's neighbours. */
GROUP_FUNCTION item_list open_centre(const pass_task *task, uint64_t index)
{
    const wedge_plan *plan = task->plan;
    list_range found = endpoints_below(&plan->endpoints, centre_at(task, index),
                                       plan->bounds == ANY_WEDGES ? NO_VERTEX : task->root);
    return list_of(found.list, found.length, index);
}

/* Adds cycles to the wedge's far arc now, and to its near one through the list's sum. */
GROUP_FUNCTION void credit_wedge(const pass_task *task, list_item endpoint, uint64_t cycles)
{
    const wedge_plan *plan = task->plan;
    if (cycles) {
        add_to_cell(endpoint.value < plan->higher.first ? plan->lower.cycles : plan->higher.cycles,
                    arc_from_endpoint(&plan->endpoints, endpoint.address), cycles);
    }
    endpoint.sums[0] += cycles;
}

GROUP_FUNCTION void credit_near_arc(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    cell_column cycles = {task->plan->roots.columns[ARC_CYCLES], task->plan->higher.cycles.is_narrow};
    add_to_cell(cycles, task->first_arc + centre, sums[0]);
}
