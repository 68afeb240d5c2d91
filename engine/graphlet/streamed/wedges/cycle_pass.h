/* The 5-cycles of passes/cycles.h whose far edge leads from the lower resident range to the higher one. */
#pragma once

#include "engine/graphlet/passes/far_walks.h"
#include "engine/graphlet/streamed/wedges/wedge_task.h"

/* Keys leave out the gap between the ranges, so that a table can be dense. */
HOST_DEVICE uint32_t key_of(const wedge_plan *plan, uint32_t vertex)
{
    return vertex < plan->lower.end ? vertex : vertex - (plan->higher.first - plan->lower.end);
}

HOST_DEVICE bool is_among(const endpoint_range *range, uint32_t vertex)
{
    return vertex - range->first < range->end - range->first;
}

HOST_DEVICE unsigned cycle_weights(const wedge_plan *plan)
{
    return plan->higher.cycles.cells != NULL;
}

HOST_DEVICE task_size measure_5_cycles(const wedge_plan *plan, uint32_t root)
{
    uint64_t wedges = words_in(&plan->roots, ROOT_WEDGES)[root];
    uint32_t degree = degree_of(&plan->roots.lists, root);
    uint32_t end = min_u32(root, plan->higher.end);
    return !wedges || end <= plan->higher.first
               ? no_task()
               : size_task(plan->lower.first, key_of(plan, end - 1) + 1, wedges + degree, cycle_weights(plan),
                           8 * wedges + degree);
}

GROUP_FUNCTION uint32_t slot_of(const pass_task *task, uint32_t vertex)
{
    return table_find(&task->table, key_of(task->plan, vertex));
}

GROUP_FUNCTION void count_cycle_endpoint(pass_task *task, list_item endpoint)
{
    table_add(&task->table, key_of(task->plan, endpoint.value), MARKED_UNIT);
}

/* The neighbours in the higher range of the endpoint in a slot, tagged with that slot. */
GROUP_FUNCTION item_list open_far_edges(const pass_task *task, uint64_t slot)
{
    const wedge_plan *plan = task->plan;
    uint32_t low =
        task->table.counts[slot] < MARKED_UNIT ? NO_VERTEX : table_key(&task->table, (uint32_t)slot);
    if (low >= plan->lower.end) {
        return list_of(NULL, 0, 0);
    }
    const uint32_t *list = plan->lower.lists.out_neighbours + plan->lower.lists.out_offsets[low];
    uint32_t end = lower_bound_in_list(list, out_degree_of(&plan->lower.lists, low),
                                       min_u32(task->root, plan->higher.end));
    uint32_t first = lower_bound_in_list(list, end, plan->higher.first);
    return list_of(list + first, end - first, slot);
}

GROUP_FUNCTION void count_far_edge(pass_task *task, list_item high)
{
    const wedge_plan *plan = task->plan;
    uint32_t high_slot = slot_of(task, high.value);
    far_walks walks = walks_over(task->table.counts[high.tag], task->table.counts[high_slot]);
    if (task->table.counts[high_slot] < MARKED_UNIT) {
        return;
    }
    if (!cycle_weights(plan)) {
        task->group->totals[0] += (count128)(walks.to_low * walks.to_high) * FIVE_CYCLE_AUTOMORPHISMS;
        return;
    }
    const csr_view *lists = &plan->lower.lists;
    uint32_t low = table_key(&task->table, (uint32_t)high.tag);
    uint64_t from_end = (uint64_t)(lists->out_neighbours + lists->out_offsets[low + 1] - high.address);
    add_to_cell(plan->lower.cycles, lists->offsets[low + 1] - from_end, walks.to_low * walks.to_high);
    scratch_add_wide(table_weight(&task->table, 0, (uint32_t)high.tag), walks.to_high);
    scratch_add_wide(table_weight(&task->table, 0, high_slot), walks.to_low);
}

/* A walk may have come back through the centre only if that lies in the other range. */
GROUP_FUNCTION void count_near_edge(pass_task *task, list_item endpoint)
{
    const wedge_plan *plan = task->plan;
    uint32_t centre = centre_at(task, endpoint.tag);
    uint32_t slot = slot_of(task, endpoint.value);
    uint64_t walks = *table_weight(&task->table, 0, slot);
    if (is_among(endpoint.value < plan->higher.first ? &plan->higher : &plan->lower, centre)) {
        walks -= task->table.counts[slot_of(task, centre)] / MARKED_UNIT - (task->table.counts[slot] & MARK);
    }
    credit_wedge(task, endpoint, walks);
}

/* Adds tails(r) for the centres in a range that is paired with itself. */
GROUP_FUNCTION void total_tails(pass_task *task)
{
    const endpoint_range *range = &task->plan->lower;
    uint32_t above_root = degree_of(&task->plan->roots.lists, task->root) - task->centres;
    for (uint32_t i = group_thread(); i < task->centres; i += group_size()) {
        uint32_t centre = centre_at(task, i);
        if (is_among(range, centre)) {
            const uint32_t *list = range->lists.out_neighbours + range->lists.out_offsets[centre];
            uint32_t length = out_degree_of(&range->lists, centre);
            uint64_t tails =
                2 * (uint64_t)(length - 1 - lower_bound_in_list(list, length, task->root)) + above_root;
            task->group->totals[1] +=
                (count128)(task->table.counts[slot_of(task, centre)] / MARKED_UNIT * tails) *
                (FIVE_CYCLE_AUTOMORPHISMS / 2);
        }
    }
}

GROUP_FUNCTION void count_5_cycles_at(pass_task *task)
{
    const wedge_plan *plan = task->plan;
    for (uint32_t i = group_thread(); i < task->centres; i += group_size()) {
        uint32_t centre = centre_at(task, i);
        if (is_among(&plan->lower, centre) || is_among(&plan->higher, centre)) {
            table_add(&task->table, key_of(plan, centre), MARK);
        }
    }
    group_walk(task->group, task, task->centres, open_centre, count_cycle_endpoint);
    group_sync();
    group_walk(task->group, task, task->table.slots, open_far_edges, count_far_edge);
    if (cycle_weights(plan)) {
        group_sync();
        group_walk_and_sum(task->group, task, task->centres, open_centre, count_near_edge, 1,
                           credit_near_arc);
    } else if (plan->lower.first == plan->higher.first) {
        total_tails(task);
    }
}
