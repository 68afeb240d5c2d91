/* One thread's view of the task that its thread group is working on, and the types that it reads. */
#pragma once

#include "engine/runtime/passes/key_table.h"
#include "engine/typed/typed_passes.h"

struct pass_task {
    const typed_plan *plan;
    const csr_view *graph;
    pass_group *group;
    table_size size;
    uint64_t copy; /* Of the counters. */
    uint32_t root;
    uint32_t graph_number; /* 0 unless counts are by graph. */
    uint64_t first_arc;    /* Of the root's arcs that the pass goes through. */

    uint64_t *wedge_keys; /* For cycles. */
    uint32_t *wedge_counts;
    uint64_t wedge_slots;

    key_table table; /* For cliques. */
    uint64_t *matrix, *alike;
    vertex_type *types;
    uint32_t row_words;
};

HOST_DEVICE vertex_type label_of(const typed_plan *plan, uint32_t vertex)
{
    return plan->packing.label_bits ? plan->labels[vertex] : 0;
}

/* As seen from the arc's tail. */
HOST_DEVICE unsigned link_on_arc(const typed_plan *plan, const csr_view *lists, uint64_t arc)
{
    return plan->packing.link_bits > 1 ? lists->directions[arc] : 1U;
}

HOST_DEVICE bool is_probed(const typed_plan *plan, uint32_t vertex)
{
    return vertex - plan->first_probed < plan->probed_count;
}

HOST_DEVICE bool is_third(const typed_plan *plan, uint32_t vertex)
{
    return vertex - plan->first_third < plan->third_count;
}

/* Of the arc's head, where its tail has position 0. */
HOST_DEVICE vertex_type type_on_arc(const typed_plan *plan, uint64_t arc)
{
    return label_of(plan, plan->graph.neighbours[arc]) | link_on_arc(plan, &plan->graph, arc)
                                                             << plan->packing.label_bits;
}

/* As seen from the owner, whose neighbours from the arc `first` on are searched. 0 if they are not joined. */
HOST_DEVICE unsigned find_link(const typed_plan *plan, const csr_view *lists, uint32_t owner, uint64_t first,
                               uint32_t vertex)
{
    const uint32_t *list = lists->neighbours + first;
    uint32_t length = (uint32_t)(lists->offsets[owner + 1] - first);
    uint32_t place = lower_bound_in_list(list, length, vertex);
    return place < length && list[place] == vertex ? link_on_arc(plan, lists, first + place) : 0;
}

GROUP_FUNCTION void add_pattern_count(const pass_task *task, packed_pattern pattern, count128 amount)
{
    if (amount) {
        counters_add(&task->plan->counters, task->copy, pattern | task->graph_number, amount);
    }
}
