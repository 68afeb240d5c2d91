/* Every pass over streamed wedges by its name. */
#pragma once

#include "engine/graphlet/streamed/wedges/biclique_pass.h"
#include "engine/graphlet/streamed/wedges/cycle_pass.h"
#include "engine/graphlet/streamed/wedges/pair_pass.h"

HOST_DEVICE task_size measure_wedges(wedge_pass pass, const wedge_plan *plan, uint32_t root)
{
    switch (pass) {
    case WEDGES_OF_BICLIQUES:
        return measure_bicliques(plan, root);
    case WEDGES_OF_5_CYCLES:
        return measure_5_cycles(plan, root);
    default:
        return measure_pairs(plan, root);
    }
}

GROUP_FUNCTION void run_wedges(wedge_pass pass, const wedge_plan *plan, pass_group *group, uint32_t root,
                               table_size size)
{
    const csr_view *lists = &plan->roots.lists;
    pass_task task;
    task.plan = plan;
    task.group = group;
    task.root = root;
    task.first_arc = lists->offsets[root];
    task.centres = degree_of(lists, root);
    if (plan->bounds == ALL_LOWER) {
        task.centres = lower_bound_in_list(lists->neighbours + task.first_arc, task.centres, root);
    }
    switch (pass) {
    case WEDGES_OF_BICLIQUES:
        task.table = table_open(group, 0, size, 0);
        count_bicliques_at(&task);
        break;
    case WEDGES_OF_5_CYCLES:
        task.table = table_open(group, 0, size, cycle_weights(plan));
        count_5_cycles_at(&task);
        break;
    default:
        task.table = table_open(group, 0, size, pair_weights(plan));
        count_pairs_at(&task);
    }
}
