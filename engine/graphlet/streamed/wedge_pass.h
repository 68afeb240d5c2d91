/* The wedges from streamed roots to the endpoints of the resident range, as bicliques.h describes them. */
#pragma once

#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/streamed/streamed_wedges.h"
#include "engine/runtime/passes/key_table.h"

struct pass_task {
    const wedge_plan *plan;
    pass_group *group;
    key_table table;
    uint32_t root;
    uint64_t first_arc;
};

HOST_DEVICE task_size measure_wedges(const wedge_plan *plan, uint32_t root)
{
    uint64_t wedges = words_in(&plan->roots, ROOT_WEDGES)[root];
    return min_u64(wedges, degree_of(&plan->roots.lists, root)) < plan->centres
               ? no_task()
               : size_task(plan->endpoints.first_vertex, min_u32(root, plan->endpoints.end_vertex), wedges, 0,
                           2 * wedges + degree_of(&plan->roots.lists, root));
}

GROUP_FUNCTION item_list open_centre(const pass_task *task, uint64_t index)
{
    const wedge_plan *plan = task->plan;
    list_range found =
        endpoints_below(&plan->endpoints, plan->roots.lists.neighbours[task->first_arc + index], task->root);
    return list_of(found.list, found.length, 0);
}

GROUP_FUNCTION void complete_bicliques(pass_task *task, list_item endpoint)
{
    uint32_t earlier = table_add(&task->table, endpoint.value, 1);
    count128 *total = task->group->totals;
    *total =
        task->plan->centres == 2 ? *total + earlier : add_completed(*total, earlier, task->plan->centres);
}

GROUP_FUNCTION void credit_far_arc(pass_task *task, list_item endpoint)
{
    const wedge_plan *plan = task->plan;
    uint32_t others = table_count(&task->table, endpoint.value) - 1;
    if (others) {
        uint32_t arc = plan->endpoints.arcs[endpoint.address - plan->endpoints.items];
        add_to_cell(plan->endpoint_cycles, plan->first_endpoint_arc + arc, others);
    }
    endpoint.sums[0] += others;
}

GROUP_FUNCTION void credit_near_arc(const pass_task *task, uint64_t centre, const uint64_t *sums)
{
    cell_column cycles = {task->plan->roots.columns[ARC_CYCLES], task->plan->endpoint_cycles.is_narrow};
    add_to_cell(cycles, task->first_arc + centre, sums[0]);
}

GROUP_FUNCTION void run_wedges(const wedge_plan *plan, pass_group *group, uint32_t root, table_size size)
{
    const csr_view *lists = &plan->roots.lists;
    pass_task task = {plan, group, table_open(group, 0, size, 0), root, lists->offsets[root]};
    uint32_t centres = degree_of(lists, root);
    centres =
        plan->centres == 2 ? lower_bound_in_list(lists->neighbours + task.first_arc, centres, root) : centres;
    group_walk(group, &task, centres, open_centre, complete_bicliques);
    if (plan->endpoint_cycles.cells) {
        group_sync();
        group_walk_and_sum(group, &task, centres, open_centre, credit_far_arc, 1, credit_near_arc);
    }
}
