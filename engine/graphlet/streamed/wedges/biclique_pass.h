/* The wedges from streamed roots to the endpoints of the resident range, as bicliques.h describes them. */
#pragma once

#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/streamed/wedges/wedge_task.h"

HOST_DEVICE task_size measure_bicliques(const wedge_plan *plan, uint32_t root)
{
    uint64_t wedges = words_in(&plan->roots, ROOT_WEDGES)[root];
    return min_u64(wedges, degree_of(&plan->roots.lists, root)) < plan->centres
               ? no_task()
               : size_task(plan->endpoints.first_vertex, min_u32(root, plan->endpoints.end_vertex), wedges, 0,
                           2 * wedges + degree_of(&plan->roots.lists, root));
}

GROUP_FUNCTION void complete_bicliques(pass_task *task, list_item endpoint)
{
    uint32_t earlier = table_add(&task->table, endpoint.value, 1);
    count128 *total = task->group->totals;
    *total =
        task->plan->centres == 2 ? *total + earlier : add_completed(*total, earlier, task->plan->centres);
}

GROUP_FUNCTION void close_4_cycles(pass_task *task, list_item endpoint)
{
    credit_wedge(task, endpoint, table_count(&task->table, endpoint.value) - 1);
}

GROUP_FUNCTION void count_bicliques_at(pass_task *task)
{
    group_walk(task->group, task, task->centres, open_centre, complete_bicliques);
    if (task->plan->higher.cycles.cells) {
        group_sync();
        group_walk_and_sum(task->group, task, task->centres, open_centre, close_4_cycles, 1, credit_near_arc);
    }
}
