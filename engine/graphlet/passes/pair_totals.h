/* The totals of pairs.h. */
#pragma once

#include "engine/graphlet/passes/pairs.h"

GROUP_FUNCTION item_list open_paired_lower_endpoints(const pass_task *task, uint64_t index)
{
    return items_from(open_lower_endpoints(task, index), task->size.first_key);
}

/* C(w, 3) is the sum, over the wedges, of C(earlier wedges, 2). */
GROUP_FUNCTION void total_k23(pass_task *task, list_item endpoint)
{
    shared_hubs shared = hubs_shared_with(task, endpoint.value);
    uint64_t earlier = (uint64_t)table_add(&task->table, endpoint.value, 1) + shared.hubs;
    task->group->totals[0] += (count128)(earlier * (earlier - 1)) * (K23_AUTOMORPHISMS / 2);
    if (shared.chords) {
        task->group->totals[1] += (count128)shared.chords * K23_PLUS_EDGE_AUTOMORPHISMS;
    }
}

GROUP_FUNCTION void total_k23_plus_edge(pass_task *task, list_item common)
{
    uint32_t endpoint = task->graph->neighbours[common.tag + common.value];
    if (endpoint - task->size.first_key < task->size.key_range) {
        uint64_t wedges = table_count(&task->table, endpoint) + hubs_shared_with(task, endpoint).hubs;
        task->group->totals[1] += (count128)(K23_PLUS_EDGE_AUTOMORPHISMS * (max_u64(2, wedges) - 2));
    }
}

/* These pairs are met from both ends, so each gives half. */
GROUP_FUNCTION void total_classes(pass_task *task)
{
    for (uint32_t number = group_thread(); number < task->columns->hubs.class_count; number += group_size()) {
        uint64_t hubs = task->shared[number].hubs;
        if (hubs > 2) {
            count128 pairs = (count128)endpoints_in_class(task, number) * (hubs - 2);
            task->group->totals[0] += pairs * (hubs * (hubs - 1) * K23_AUTOMORPHISMS / 12);
            task->group->totals[1] += pairs * task->shared[number].chords * (K23_PLUS_EDGE_AUTOMORPHISMS / 2);
        }
    }
}

GROUP_FUNCTION void total_pairs_at(pass_task *task, uint32_t root)
{
    start_pairs_at(task, root, 0);
    if (task->shared) {
        total_classes(task);
    }
    group_walk(task->group, task, task->walked, open_paired_lower_endpoints, total_k23);
    group_sync();
    group_walk(task->group, task, triangles_before_hubs(task), open_chord, total_k23_plus_edge);
}
