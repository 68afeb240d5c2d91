/* The pass of sibling_pairs.h. A candidate's class is its links to the row, or 0 if it is not valid. */
#pragma once

#include "engine/expand/sibling_pairs.h"
#include "engine/runtime/passes/key_table.h"

/* The table has each candidate's links, and above them how many of those come too early for it. */
enum { TOO_EARLY = 1 << MAX_SIBLING_PARENTS };

struct pass_task {
    const sibling_plan *plan;
    key_table table;
    uint32_t first_vertex;
    unsigned position, above_first; /* Whose list is walked, and those whose vertex lies above the first. */
    const uint32_t *list;
    uint64_t *leaves;           /* By class, as are the siblings. */
    uint32_t *siblings, *edges; /* By the classes of their two ends. */
};

HOST_DEVICE item_list neighbours_above(const csr_view *graph, uint32_t owner, uint32_t vertex)
{
    const uint32_t *list = graph->neighbours + graph->offsets[owner];
    uint32_t degree = degree_of(graph, owner);
    uint32_t below = lower_bound_in_list(list, degree, vertex + 1);
    return list_of(list + below, degree - below, 0);
}

HOST_DEVICE uint64_t class_table_bytes(unsigned level)
{
    return round_up(((uint64_t)12 << (level + 1)) + (uint64_t)4 * sibling_cells(level), 16);
}

/* Returns the row's shape. */
HOST_DEVICE_INLINED shape_bits load_parents(const sibling_plan *plan, uint64_t row, uint32_t *vertices)
{
    shape_bits shape = plan->table.rows[plan->level][row].shape;
    for (unsigned level = MAX_SIBLING_PARENTS; level--;) {
        vertices[level] = 0;
        if (level <= plan->level) {
            vertices[level] = plan->table.rows[level][row].vertex;
            row = plan->table.rows[level][row].parent;
        }
    }
    return shape;
}

HOST_DEVICE task_size measure_siblings(const sibling_plan *plan, uint64_t row)
{
    enum { STEPS_PER_CANDIDATE = 16 };
    uint32_t vertices[MAX_SIBLING_PARENTS];
    uint64_t candidates = 0;
    (void)load_parents(plan, row, vertices);
    for (unsigned position = 0; position < MAX_SIBLING_PARENTS; position++) {
        candidates += position <= plan->level
                          ? neighbours_above(&plan->graph, vertices[position], vertices[0]).length
                          : 0;
    }
    /* Most searches fail, and those are long in a crowded table. */
    task_size size = size_task(vertices[0] + 1, plan->graph.vertex_count, 2 * candidates, 0,
                               STEPS_PER_CANDIDATE * candidates);
    size.bytes += class_table_bytes(plan->level);
    return size;
}

GROUP_FUNCTION unsigned class_of(uint32_t entry)
{
    return entry < TOO_EARLY ? entry : 0;
}

/* A candidate is taken from the first list that has it. Its out-neighbours are tagged with its class. */
GROUP_FUNCTION item_list open_candidate(const pass_task *task, uint64_t index)
{
    const csr_view *graph = &task->plan->graph;
    uint32_t vertex = task->list[index];
    uint32_t entry = table_count(&task->table, vertex);
    if (!entry || lowest_one(entry) != task->position) {
        return list_of(NULL, 0, 0);
    }
    item_list higher = list_of(graph->out_neighbours + graph->out_offsets[vertex],
                               out_degree_of(graph, vertex), class_of(entry));
    if (class_of(entry)) {
        uint64_t start = graph->offsets[vertex];
        uint32_t degree = degree_of(graph, vertex);
        uint32_t below =
            lower_bound_in_list(graph->neighbours + start, degree - higher.length, task->first_vertex + 1);
        scratch_add(task->siblings + entry, 1);
        scratch_add_wide(task->leaves + entry, degree - below - count_ones(entry & task->above_first));
    }
    return higher;
}

GROUP_FUNCTION void count_edge(pass_task *task, list_item high)
{
    uint32_t entry = table_count(&task->table, high.value);
    if (entry) {
        scratch_add(task->edges + (high.tag << (task->plan->level + 1)) + class_of(entry), 1);
    }
}

GROUP_FUNCTION void add_classes(const pass_task *task, uint32_t group, shape_bits shape)
{
    const sibling_plan *plan = task->plan;
    pattern_packing packing = plan->packing;
    unsigned size = plan->level + 1;
    uint64_t copy = copy_of_group(&plan->counters, group);
    packed_pattern joined = pack_link(packing, size, size + 1, 1);
    packed_pattern row = 0;
    for (unsigned pair = 0; shape; pair++, shape >>= 2) {
        row |= (shape & 1U) << pair;
    }
    for (uint32_t cell = group_thread(); cell < sibling_cells(plan->level); cell += group_size()) {
        unsigned first = cell >> size;
        unsigned second = cell - (first << size);
        if (second > first || !task->siblings[first]) {
            continue;
        }
        count128 edges = task->edges[cell] + (first == second ? 0 : task->edges[second << size | first]);
        packed_pattern one = row | pack_vertex(packing, size, first);
        packed_pattern two = one | pack_vertex(packing, size + 1, second);
        uint64_t count = task->siblings[first];
        uint64_t pairs = first == second ? count * (count - 1) / 2 : count * task->siblings[second];
        if (!second) {
            uint64_t leaves = task->leaves[first];
            for (unsigned other = 0; other < 1U << size; other++) {
                leaves -= (uint64_t)task->edges[first << size | other] + task->edges[other << size | first];
            }
            counters_add(&plan->counters, copy, one | joined, leaves);
        } else if (pairs) {
            counters_add(&plan->counters, copy, two, pairs - edges);
            counters_add(&plan->counters, copy, two | joined, edges);
        }
    }
}

GROUP_FUNCTION uint32_t vertex_at_position(const uint32_t *vertices, unsigned position)
{
    /* Without an index that varies, the array stays in registers. */
    uint32_t vertex = 0;
    for (unsigned i = 0; i < MAX_SIBLING_PARENTS; i++) {
        vertex = i == position ? vertices[i] : vertex;
    }
    return vertex;
}

GROUP_FUNCTION item_list candidates_at(const pass_task *task, const uint32_t *vertices, unsigned position)
{
    const csr_view *graph = &task->plan->graph;
    return position ? neighbours_above(graph, vertex_at_position(vertices, position), vertices[0])
                    : list_of(graph->out_neighbours + graph->out_offsets[vertices[0]],
                              out_degree_of(graph, vertices[0]), 0);
}

GROUP_FUNCTION void count_siblings_of(const sibling_plan *plan, pass_group *group, uint64_t row,
                                      table_size size)
{
    uint32_t vertices[MAX_SIBLING_PARENTS];
    shape_bits shape = load_parents(plan, row, vertices);
    uint64_t classes = (uint64_t)2 << plan->level;
    pass_task task;
    task.plan = plan;
    task.first_vertex = vertices[0];
    task.above_first = 0;
    task.leaves = group->memory;
    task.siblings = (uint32_t *)(task.leaves + classes);
    task.edges = task.siblings + classes;
    task.table = table_open(group, class_table_bytes(plan->level), size, 0);
    group_clear(group->memory, class_table_bytes(plan->level));
    uint32_t highest_later = 0;
    for (unsigned position = plan->level + 1; position--;) {
        item_list list = candidates_at(&task, vertices, position);
        for (uint32_t i = group_thread(); i < list.length; i += group_size()) {
            bool is_parent = false;
            for (unsigned other = 1; other < MAX_SIBLING_PARENTS; other++) {
                is_parent |= list.items[i] == vertices[other];
            }
            if (!is_parent) {
                table_add(&task.table, list.items[i],
                          1U << position | (list.items[i] < highest_later ? (unsigned)TOO_EARLY : 0U));
            }
        }
        highest_later = max_u32(highest_later, vertex_at_position(vertices, position));
        task.above_first |= (unsigned)(vertex_at_position(vertices, position) > vertices[0]) << position;
    }
    for (task.position = 0; task.position <= plan->level; task.position++) {
        item_list list = candidates_at(&task, vertices, task.position);
        task.list = list.items;
        group_sync();
        group_walk(group, &task, list.length, open_candidate, count_edge);
    }
    group_sync();
    add_classes(&task, group->number, shape);
}
