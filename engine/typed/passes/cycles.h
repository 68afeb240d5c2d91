/* Cycles of 4 and 5 vertices by type, chords or not, each from its highest vertex, the root.
 *
 * The table counts the wedges that stay below the root, by endpoint and type. Two with one endpoint make a
 * 4-cycle, and two whose endpoints are joined a 5-cycle. The positions are the root, the two centres, and the
 * endpoints. Only the endpoint is hashed, so all its types lie in one run of slots.
 *
 * Two wedges with one centre make no 5-cycle but a triangle with a tail; discount_tailed_walks() takes those
 * off. */
#pragma once

#include "engine/typed/passes/typed_task.h"

/* A slot has the endpoint above the type, and a count. */
enum { WEDGE_SLOT_BYTES = 12 };

/* The centre's own type, and above it the link from the centre to the endpoint. */
HOST_DEVICE vertex_type wedge_type(pattern_packing packing, vertex_type centre, unsigned link)
{
    return centre | link << type_shift(packing, 1);
}

HOST_DEVICE packed_pattern pack_wedge(pattern_packing packing, vertex_type wedge, unsigned centre,
                                      unsigned endpoint)
{
    unsigned shift = type_shift(packing, 1);
    return pack_vertex(packing, centre, wedge & ((1U << shift) - 1)) |
           pack_link(packing, centre, endpoint, wedge >> shift);
}

HOST_DEVICE uint64_t most_wedge_keys(const typed_plan *plan, uint32_t root)
{
    uint64_t links = (1U << plan->packing.link_bits) - 1;
    return min_u64(plan->wedges[root], root * (links * links << plan->packing.label_bits));
}

HOST_DEVICE task_size measure_cycles(const typed_plan *plan, uint32_t root)
{
    uint64_t keys = most_wedge_keys(plan, root);
    task_size size = no_task();
    size.bytes = round_up(keys + keys / 2 + 1, 4) * WEDGE_SLOT_BYTES;
    size.steps = in_degree_of(&plan->graph, root) < 2 && plan->packing.size == 4
                     ? 0
                     : plan->wedges[root] * (plan->packing.size == 4 ? 8 : 64);
    return size;
}

GROUP_FUNCTION uint64_t first_slot_of(const pass_task *task, uint32_t endpoint)
{
    return (uint64_t)((count128)(endpoint * 0x9e3779b97f4a7c15U) * task->wedge_slots >> 64);
}

GROUP_FUNCTION uint64_t slot_after(const pass_task *task, uint64_t slot)
{
    return slot + 1 == task->wedge_slots ? 0 : slot + 1;
}

/* A centre's neighbours below the root, tagged with its type. */
GROUP_FUNCTION item_list open_centre(const pass_task *task, uint64_t index)
{
    const csr_view *graph = task->graph;
    uint32_t centre = graph->neighbours[task->first_arc + index];
    vertex_type type = type_on_arc(task->plan, task->first_arc + index);
    if (task->plan->endpoints.items) {
        list_range found = endpoints_below(&task->plan->endpoints, centre, task->root);
        return list_of(found.list, found.length, type);
    }
    uint64_t higher = first_out_arc(graph, centre);
    uint64_t end =
        higher + lower_bound_in_list(graph->neighbours + higher, out_degree_of(graph, centre), task->root);
    return list_of(graph->neighbours + graph->offsets[centre], end - graph->offsets[centre], type);
}

/* From the centre. */
GROUP_FUNCTION unsigned link_to_endpoint(const typed_plan *plan, const uint32_t *endpoint)
{
    const endpoint_lists *lists = &plan->endpoints;
    if (lists->arcs) {
        uint64_t arc = arc_from_endpoint(lists, endpoint);
        return direction_reversed(
            (arc < lists->first_arc ? plan->third.directions : plan->probed.directions)[arc]);
    }
    return lists->items ? 1U : link_on_arc(plan, &plan->graph, (uint64_t)(endpoint - plan->graph.neighbours));
}

GROUP_FUNCTION void count_wedge(pass_task *task, list_item endpoint)
{
    unsigned link = link_to_endpoint(task->plan, endpoint.address);
    uint64_t key =
        (uint64_t)endpoint.value << 32 | wedge_type(task->plan->packing, (vertex_type)endpoint.tag, link);
    uint64_t slot = first_slot_of(task, endpoint.value);
    for (uint64_t found = 0; (found = scratch_claim(task->wedge_keys + slot, key)) && found != key;) {
        slot = slot_after(task, slot);
    }
    scratch_add(task->wedge_counts + slot, 1);
}

/* Pairs the slot's wedges with each other, and with those in the endpoint's earlier slots. */
GROUP_FUNCTION void close_4_cycles(const pass_task *task, uint64_t own)
{
    pattern_packing packing = task->plan->packing;
    uint64_t key = task->wedge_keys[own];
    uint32_t endpoint = (uint32_t)(key >> 32);
    uint64_t count = task->wedge_counts[own];
    for (uint64_t slot = first_slot_of(task, endpoint);; slot = slot_after(task, slot)) {
        uint64_t other = task->wedge_keys[slot];
        uint64_t pairs = slot == own ? count * (count - 1) / 2 : count * task->wedge_counts[slot];
        if (other >> 32 == endpoint && pairs) {
            add_pattern_count(task,
                              pack_vertex(packing, 0, label_of(task->plan, task->root)) |
                                  pack_wedge(packing, (vertex_type)min_u64(key, other), 1, 3) |
                                  pack_wedge(packing, (vertex_type)max_u64(key, other), 2, 3) |
                                  pack_vertex(packing, 3, label_of(task->plan, endpoint)),
                              pairs);
        }
        if (slot == own) {
            return;
        }
    }
}

/* The higher neighbours of the endpoint in a slot, tagged with that slot. */
GROUP_FUNCTION item_list open_far_edges(const pass_task *task, uint64_t slot)
{
    const csr_view *lists = &task->plan->third;
    uint32_t endpoint = (uint32_t)(task->wedge_keys[slot] >> 32);
    return task->wedge_keys[slot] && is_third(task->plan, endpoint)
               ? list_of(lists->neighbours + first_out_arc(lists, endpoint), out_degree_of(lists, endpoint),
                         slot)
               : list_of(NULL, 0, 0);
}

/* Of the wedge that passes this vertex and leaves by this link; 0 if the root is not its neighbour. */
GROUP_FUNCTION vertex_type wedge_through(const pass_task *task, const csr_view *lists, uint32_t vertex,
                                         unsigned link)
{
    pattern_packing packing = task->plan->packing;
    unsigned to_root = find_link(task->plan, lists, vertex, first_out_arc(lists, vertex), task->root);
    vertex_type centre = label_of(task->plan, vertex) | link_reversed(packing, to_root) << packing.label_bits;
    return to_root ? wedge_type(packing, centre, link) : 0;
}

/* Neither wedge may pass through the other's endpoint. */
GROUP_FUNCTION void close_5_cycles(pass_task *task, list_item high)
{
    pattern_packing packing = task->plan->packing;
    const csr_view *lower = &task->plan->third;
    if (!is_probed(task->plan, high.value)) {
        return;
    }
    uint64_t slot = first_slot_of(task, high.value);
    while (task->wedge_keys[slot] && task->wedge_keys[slot] >> 32 != high.value) {
        slot = slot_after(task, slot);
    }
    if (!task->wedge_keys[slot]) {
        return;
    }
    uint32_t low = (uint32_t)(task->wedge_keys[high.tag] >> 32);
    vertex_type first = (vertex_type)task->wedge_keys[high.tag];
    unsigned link = link_on_arc(task->plan, lower, (uint64_t)(high.address - lower->neighbours));
    uint64_t to_low =
        task->wedge_counts[high.tag] -
        (first == wedge_through(task, &task->plan->probed, high.value, link_reversed(packing, link)));
    vertex_type through_low = wedge_through(task, lower, low, link);
    packed_pattern pattern = pack_vertex(packing, 0, label_of(task->plan, task->root)) |
                             pack_wedge(packing, first, 1, 3) | pack_link(packing, 3, 4, link) |
                             pack_vertex(packing, 3, label_of(task->plan, low)) |
                             pack_vertex(packing, 4, label_of(task->plan, high.value));
    for (; task->wedge_keys[slot]; slot = slot_after(task, slot)) {
        vertex_type second = (vertex_type)task->wedge_keys[slot];
        if (task->wedge_keys[slot] >> 32 == high.value) {
            add_pattern_count(task, pattern | pack_wedge(packing, second, 2, 4),
                              (count128)to_low * (task->wedge_counts[slot] - (second == through_low)));
        }
    }
}

/* Takes off the walks from above a triangle to one corner, round it, and back. `first` and `second` are the
 * lower and the higher of its other corners, and the base joins them. */
GROUP_FUNCTION void discount_tailed_walks(const pass_task *task, const csr_view *lists, uint32_t corner,
                                          uint32_t first, uint32_t second, unsigned first_side,
                                          unsigned second_side, unsigned base)
{
    const typed_plan *plan = task->plan;
    pattern_packing packing = plan->packing;
    packed_pattern triangle = pack_vertex(packing, 3, label_of(plan, first)) |
                              pack_vertex(packing, 4, label_of(plan, second)) |
                              pack_link(packing, 3, 4, base);
    for (uint32_t from_top = group_thread(); from_top < degree_of(lists, corner); from_top += group_size()) {
        uint64_t arc = lists->offsets[corner + 1] - 1 - from_top;
        if (lists->neighbours[arc] <= max_u32(corner, second)) {
            return;
        }
        vertex_type centre = label_of(plan, corner) | link_reversed(packing, link_on_arc(plan, lists, arc))
                                                          << packing.label_bits;
        add_pattern_count(task,
                          triangle | pack_vertex(packing, 0, label_of(plan, lists->neighbours[arc])) |
                              pack_wedge(packing, wedge_type(packing, centre, first_side), 1, 3) |
                              pack_wedge(packing, wedge_type(packing, centre, second_side), 2, 4),
                          ~(count128)0);
    }
}

/* For the pass over edges, which has the lists of all three corners. The third is the lowest, and need not be
 * joined to the middle one. */
GROUP_FUNCTION void discount_triangle(const pass_task *task, uint32_t third, uint32_t middle, uint32_t high)
{
    const typed_plan *plan = task->plan;
    pattern_packing packing = plan->packing;
    uint64_t first = first_out_arc(&plan->third, third);
    unsigned to_middle = find_link(plan, &plan->third, third, first, middle);
    if (!to_middle) {
        return;
    }
    unsigned to_high = find_link(plan, &plan->third, third, first, high);
    unsigned across = find_link(plan, &plan->graph, middle, first_out_arc(&plan->graph, middle), high);
    discount_tailed_walks(task, &plan->third, third, middle, high, to_middle, to_high, across);
    discount_tailed_walks(task, &plan->graph, middle, third, high, link_reversed(packing, to_middle), across,
                          to_high);
    discount_tailed_walks(task, &plan->probed, high, third, middle, link_reversed(packing, to_high),
                          link_reversed(packing, across), to_middle);
}

GROUP_FUNCTION void count_cycles_at(pass_task *task, uint32_t root)
{
    uint64_t fitting = task->group->bytes / WEDGE_SLOT_BYTES / 4 * 4;
    task->root = root;
    task->first_arc = task->graph->offsets[root];
    task->wedge_slots = min_u64(fitting, round_up(2 * most_wedge_keys(task->plan, root) + 1, 4));
    task->wedge_keys = task->group->memory;
    task->wedge_counts = (uint32_t *)(task->wedge_keys + task->wedge_slots);
    group_sync();
    group_clear(task->wedge_keys, task->wedge_slots * WEDGE_SLOT_BYTES);
    group_sync();
    group_walk(task->group, task, in_degree_of(task->graph, root), open_centre, count_wedge);
    group_sync();
    if (task->plan->packing.size == 5) {
        group_walk(task->group, task, task->wedge_slots, open_far_edges, close_5_cycles);
        return;
    }
    for (uint64_t slot = group_thread(); slot < task->wedge_slots; slot += group_size()) {
        if (task->wedge_keys[slot]) {
            close_4_cycles(task, slot);
        }
    }
}
