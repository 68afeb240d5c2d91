/* The surroundings of a connected set of up to three members: how many of its neighbours have each type.
 *
 * They follow from those of the set without its last member, by one pass over that member's list. It is
 * always the lowest or an end of a wedge, so a hub's list is read only for the hub alone, and for an edge to
 * a higher one.
 *
 * A census counts every pair of neighbours by their two types, whatever joins them. Orbits count each one. */
#pragma once

#include "engine/typed/passes/cycles.h"

typedef struct {
    uint32_t members[MAX_MEMBERS];
    packed_pattern pattern; /* Of the members. */
    const type_count *types;
    uint32_t type_count;
} surroundings;

HOST_DEVICE type_count *neighbour_types_of(const typed_plan *plan, uint32_t vertex)
{
    return plan->neighbour_types +
           (plan->most_types ? (uint64_t)vertex * plan->most_types : plan->probed.offsets[vertex]);
}

/* Scratch holds a counter, a list of types for each member, and then the table. */
HOST_DEVICE uint64_t type_list_bytes(uint64_t most_types, unsigned lists)
{
    return 16 + lists * round_up(most_types * sizeof(type_count), 16);
}

HOST_DEVICE task_size size_surroundings(const typed_plan *plan, unsigned members, uint64_t most_types,
                                        uint64_t steps)
{
    task_size size = size_task(0, 1U << type_shift(plan->packing, members), most_types, 0, steps);
    size.bytes += type_list_bytes(size.table.most_keys, members == MAX_MEMBERS ? 2 : 1);
    size.steps += steps ? (uint64_t)size.table.most_keys * size.table.most_keys / 8 : 0;
    return size;
}

HOST_DEVICE task_size measure_vertex(const typed_plan *plan, uint32_t vertex)
{
    uint32_t degree = degree_of(&plan->graph, vertex);
    return size_surroundings(plan, 1, degree, degree);
}

/* The arcs of a list that lead to third members below a vertex. */
typedef struct {
    uint64_t first, end;
} arc_span;

HOST_DEVICE arc_span thirds_below(const typed_plan *plan, const csr_view *lists, uint32_t centre,
                                  uint32_t end)
{
    uint64_t start = lists->offsets[centre];
    const uint32_t *list = lists->neighbours + start;
    uint32_t length = lower_bound_in_list(list, degree_of(lists, centre),
                                          min_u32(end, plan->first_third + plan->third_count));
    arc_span thirds = {start + lower_bound_in_list(list, length, plan->first_third), start + length};
    return thirds;
}

HOST_DEVICE task_size measure_edge(const typed_plan *plan, uint64_t edge)
{
    const csr_view *graph = &plan->graph;
    uint32_t higher = graph->out_neighbours[edge];
    if (!is_probed(plan, higher)) {
        return no_task();
    }
    uint32_t lower =
        plan->first_own + (uint32_t)segment_of(graph->out_offsets + plan->first_own, plan->own_count, edge);
    uint64_t degree = degree_of(graph, lower);
    uint64_t third = plan->members == MAX_MEMBERS ? degree_of(&plan->probed, higher) : 0;
    if (third && plan->first_third) {
        arc_span at_higher = thirds_below(plan, &plan->probed, higher, lower);
        arc_span at_lower = thirds_below(plan, graph, lower, higher);
        if (at_higher.first == at_higher.end && at_lower.first == at_lower.end) {
            return no_task();
        }
    }
    task_size size =
        size_surroundings(plan, plan->members, plan->type_counts[higher] + degree + third, 4 * degree);
    size.table.vertex = lower;
    return size;
}

/* The members are the edge's higher end, its lower end, and a third. */
GROUP_FUNCTION const csr_view *lists_of_member(const typed_plan *plan, unsigned position)
{
    if (position == 1) {
        return &plan->graph;
    }
    return position ? &plan->third : &plan->probed;
}

/* Its type among the first members. */
GROUP_FUNCTION vertex_type type_among(const typed_plan *plan, const uint32_t *members, unsigned count,
                                      uint32_t vertex, bool *is_member)
{
    vertex_type type = label_of(plan, vertex);
    for (unsigned i = 0; i < count; i++) {
        *is_member |= members[i] == vertex;
        const csr_view *lists = lists_of_member(plan, i);
        type |= find_link(plan, lists, members[i], lists->offsets[members[i]], vertex)
                << type_shift(plan->packing, i);
    }
    return type;
}

/* Writes the table's types that have a count to the list, and returns their number. */
GROUP_FUNCTION uint32_t list_types(const pass_task *task, const key_table *table, type_count *list)
{
    uint32_t *count = (uint32_t *)task->group->memory;
    if (!group_thread()) {
        *count = 0;
    }
    group_sync();
    for (uint32_t slot = group_thread(); slot < table->slots; slot += group_size()) {
        if (table->counts[slot]) {
            type_count found = {table_key(table, slot), table->counts[slot]};
            list[scratch_add(count, 1)] = found;
        }
    }
    group_sync();
    return *count;
}

/* The set with one more member at `position`, which is a neighbour of it, of the type `own`, unless it is the
 * first. */
GROUP_FUNCTION surroundings add_member(const pass_task *task, surroundings set, unsigned position,
                                       uint32_t vertex, vertex_type own, type_count *list)
{
    const typed_plan *plan = task->plan;
    const csr_view *graph = lists_of_member(plan, position);
    uint32_t range = 1U << type_shift(plan->packing, position + 1);
    table_size size = {0, range,
                       (uint32_t)min_u64(range, (uint64_t)set.type_count + degree_of(graph, vertex)), 0};
    unsigned lists = position && plan->members == MAX_MEMBERS ? 2 : 1;
    key_table table = table_open(task->group, type_list_bytes(task->size.most_keys, lists), size, 0);
    for (uint32_t i = group_thread(); i < set.type_count; i += group_size()) {
        table_add(&table, set.types[i].type, set.types[i].count - (set.types[i].type == own));
    }
    for (uint64_t arc = graph->offsets[vertex] + group_thread(); arc < graph->offsets[vertex + 1];
         arc += group_size()) {
        bool is_member = false;
        vertex_type before = type_among(plan, set.members, position, graph->neighbours[arc], &is_member);
        if (!is_member) {
            table_add(&table, before | link_on_arc(plan, graph, arc) << type_shift(plan->packing, position),
                      1);
        }
        if (!is_member && before >> plan->packing.label_bits) {
            table_add(&table, before, UINT32_MAX);
        }
    }
    set.members[position] = vertex;
    set.pattern |= pack_vertex(plan->packing, position, own);
    set.types = list;
    set.type_count = list_types(task, &table, list);
    return set;
}

GROUP_FUNCTION void count_pairs_around(const pass_task *task, const surroundings *set, unsigned members)
{
    enum { TYPES_BETWEEN_POLLS = 256 };
    pattern_packing packing = task->plan->packing;
    /* Each type is paired with the half of the others that follow it round the list, so all threads have
     * work. */
    uint32_t types = set->type_count;
    for (uint32_t first = 0; first < types; first += TYPES_BETWEEN_POLLS) {
        uint32_t rows = first && group_stopped(task->group) ? 0 : min_u32(types - first, TYPES_BETWEEN_POLLS);
        uint32_t width = types / 2 + 1;
        uint32_t row = group_thread() / width;
        for (uint32_t step = group_thread() % width; row < rows;) {
            uint32_t other = first + row + step;
            type_count a = set->types[first + row];
            type_count b = set->types[other < types ? other : other - types];
            uint64_t pairs = step ? (uint64_t)a.count * b.count : (uint64_t)a.count * (a.count - 1) / 2;
            add_pattern_count(task,
                              set->pattern | pack_vertex(packing, members, min_u32(a.type, b.type)) |
                                  pack_vertex(packing, members + 1, max_u32(a.type, b.type)),
                              2 * step == types && other >= types ? 0 : pairs);
            for (step += group_size(); step >= width; step -= width) {
                row++;
            }
        }
    }
}

GROUP_FUNCTION void count_each_around(const pass_task *task, const surroundings *set, unsigned members)
{
    const orbit_sink *sink = &task->plan->orbits;
    for (uint32_t i = group_thread(); i < set->type_count; i += group_size()) {
        packed_pattern pattern = set->pattern | pack_vertex(task->plan->packing, members, set->types[i].type);
        add_pattern_count(task, pattern, sink->counts ? 0 : set->types[i].count);
        for (unsigned position = 0; sink->counts && position < members; position++) {
            uint64_t row = set->members[position] - sink->first_vertex;
            if (row < sink->vertex_count) {
                atomic_add_u64(sink->counts + row * sink->orbit_count +
                                   sink->numbers[pattern * MAX_MEMBERS + position],
                               set->types[i].count);
            }
        }
    }
}

GROUP_FUNCTION void count_around(const pass_task *task, const surroundings *set, unsigned members)
{
    const typed_plan *plan = task->plan;
    if (plan->orbits.counts || members + 1 == plan->packing.size) {
        count_each_around(task, set, members);
    } else if (members == plan->members) {
        count_pairs_around(task, set, members);
    }
}

GROUP_FUNCTION surroundings surroundings_of_vertex(const typed_plan *plan, uint32_t vertex)
{
    surroundings set = {{vertex, 0, 0},
                        pack_vertex(plan->packing, 0, label_of(plan, vertex)),
                        neighbour_types_of(plan, vertex),
                        plan->type_counts[vertex]};
    return set;
}

/* With no members to count around, it prepares the plan's arrays. */
GROUP_FUNCTION void count_at_vertex(const pass_task *task, uint32_t vertex)
{
    const typed_plan *plan = task->plan;
    const csr_view *graph = task->graph;
    if (plan->members) {
        surroundings set = surroundings_of_vertex(plan, vertex);
        count_around(task, &set, 1);
        return;
    }
    surroundings none = {{0, 0, 0}, 0, NULL, 0};
    uint32_t types =
        add_member(task, none, 0, vertex, label_of(plan, vertex), neighbour_types_of(plan, vertex))
            .type_count;
    if (!group_thread()) {
        plan->type_counts[vertex] = types;
    }
    if (!plan->wedges) {
        return;
    }
    for (uint64_t arc = first_out_arc(graph, vertex) + group_thread(); arc < graph->offsets[vertex + 1];
         arc += group_size()) {
        atomic_add_u64(plan->wedges + graph->neighbours[arc], arc - graph->offsets[vertex]);
    }
}

/* An edge leads the triangles whose third corner is lower, and the wedges whose other end is lower than the
 * one in the edge. It is counted itself with the first range of third members. */
GROUP_FUNCTION void count_at_edge(const pass_task *task, uint64_t edge)
{
    enum { TRIPLES_BETWEEN_POLLS = 16 };
    const typed_plan *plan = task->plan;
    const csr_view *graph = task->graph;
    uint32_t lower = task->size.vertex;
    uint32_t higher = graph->out_neighbours[edge];
    char *scratch = (char *)task->group->memory;
    unsigned upward =
        link_on_arc(plan, graph, graph->offsets[lower + 1] - (graph->out_offsets[lower + 1] - edge));
    vertex_type own = label_of(plan, lower) | link_reversed(plan->packing, upward)
                                                  << plan->packing.label_bits;
    surroundings pair = add_member(task, surroundings_of_vertex(plan, higher), 1, lower, own,
                                   (type_count *)(scratch + type_list_bytes(0, 0)));
    if (!plan->first_third || plan->members < MAX_MEMBERS) {
        count_around(task, &pair, 2);
    }
    for (unsigned centre = 0; centre < 2 && plan->members == MAX_MEMBERS; centre++) {
        const csr_view *lists = lists_of_member(plan, centre);
        arc_span thirds = thirds_below(plan, lists, pair.members[centre], pair.members[1 - centre]);
        for (uint64_t arc = thirds.first; arc < thirds.end; arc++) {
            uint32_t third = lists->neighbours[arc];
            if (arc % TRIPLES_BETWEEN_POLLS == 0 && group_any(group_stopped(task->group))) {
                return;
            }
            if (!centre && plan->packing.size == 5) {
                discount_triangle(task, third, lower, higher);
            }
            if (!centre ||
                !find_link(plan, &plan->third, third, first_out_arc(&plan->third, third), higher)) {
                bool is_member = false;
                surroundings triple =
                    add_member(task, pair, 2, third, type_among(plan, pair.members, 2, third, &is_member),
                               (type_count *)(scratch + type_list_bytes(task->size.most_keys, 1)));
                count_around(task, &triple, MAX_MEMBERS);
            }
        }
    }
}
