/* Passes over every triangle, found from its lowest vertex with the numbers of all its arcs.
 *
 * The table numbers the root's higher neighbours, its members. A member's own higher neighbours that are in
 * the table close triangles. */
#pragma once

#include "pass_task.h"

HOST_DEVICE task_size measure_triangles(const graphlet_work *work, uint32_t root)
{
    uint64_t members = upper_degree_of(&work->graph, root);
    return members < 2 ? no_task()
                       : size_task(root + 1, work->graph.vertex_count, members, 0, members * members);
}

/* Returns the number of lists to walk: the highest member closes nothing. */
CREW_FUNCTION uint32_t number_members(pass_task *task, uint32_t root, uint64_t bytes_taken)
{
    task->root = root;
    task->first_arc = first_upper_arc(task->graph, root);
    task->table =
        table_open(task->team->memory + bytes_taken / 8, task->team->bytes - bytes_taken, task->size, 0);
    for (uint32_t i = crew_rank(); i < task->size.most_keys; i += crew_size()) {
        table_add(&task->table, task->graph->neighbours[task->first_arc + i], i + 1);
    }
    crew_sync();
    return task->size.most_keys - 1;
}

CREW_FUNCTION item_list open_member(const pass_task *task, uint64_t member)
{
    const graph_view *graph = task->graph;
    uint32_t vertex = graph->neighbours[task->first_arc + member];
    return list_of(graph->neighbours + first_upper_arc(graph, vertex), upper_degree_of(graph, vertex),
                   member);
}

/* The arcs that lead upwards among its low, middle and high corners. */
typedef struct {
    uint64_t low_middle, low_high, middle_high;
} triangle;

CREW_FUNCTION bool find_triangle(const pass_task *task, list_item high, triangle *found)
{
    uint32_t number = table_count(&task->table, high.value);
    found->low_middle = task->first_arc + high.tag;
    found->low_high = task->first_arc + number - 1;
    found->middle_high = arc_at(task, high.address);
    return number != 0;
}

/* Counts on upward arcs only; STEP_MIRROR completes the column. */
CREW_FUNCTION void count_triangle(pass_task *task, list_item high)
{
    triangle sides;
    if (find_triangle(task, high, &sides)) {
        uint64_t *column = task->work->shapes[SHAPE_TRIANGLE];
        atomic_add_u64(column + sides.low_middle, 1);
        atomic_add_u64(column + sides.low_high, 1);
        atomic_add_u64(column + sides.middle_high, 1);
    }
}

/* `from_tail` and `from_head` lead from the ends of the base to the apex. */
typedef void (*base_visitor)(const graphlet_work *work, full_arc base, uint64_t from_tail,
                             uint64_t from_head);

CREW_FUNCTION void visit_bases(const pass_task *task, triangle sides, base_visitor visit)
{
    full_arc low_middle = arc_from(task->work, task->root, sides.low_middle);
    full_arc low_high = arc_from(task->work, task->root, sides.low_high);
    full_arc middle_high = arc_from(task->work, low_middle.head, sides.middle_high);
    visit(task->work, low_middle, low_high.number, middle_high.number);
    visit(task->work, low_high, low_middle.number, middle_high.twin);
    visit(task->work, middle_high, low_middle.twin, low_high.twin);
}

CREW_FUNCTION void add_apex_to_sums(const graphlet_work *work, full_arc base, uint64_t from_tail,
                                    uint64_t from_head)
{
    for (const column_sum *sum = work->sums; sum < work->sums + work->sum_count; sum++) {
        uint64_t *column = arc_column(work, sum->column);
        add_to_column(column, base.number,
                      (uint64_t)product_at(work, &sum->first, base.tail, from_tail) *
                          (uint64_t)product_at(work, &sum->second, base.head, from_head));
        add_to_column(column, base.twin,
                      (uint64_t)product_at(work, &sum->first, base.head, from_head) *
                          (uint64_t)product_at(work, &sum->second, base.tail, from_tail));
    }
}

CREW_FUNCTION void sum_triangle(pass_task *task, list_item high)
{
    triangle sides;
    if (find_triangle(task, high, &sides)) {
        visit_bases(task, sides, add_apex_to_sums);
    }
}

CREW_FUNCTION void list_apex(const graphlet_work *work, full_arc base, uint64_t from_tail, uint64_t from_head)
{
    uint32_t place = atomic_add_u32(work->apexes_to_list + base.number, UINT32_MAX) - 1;
    apexes_of(work, base.number)[place] = (uint32_t)(from_tail - work->graph.offsets[base.tail]);
    apexes_of(work, base.twin)[place] = (uint32_t)(from_head - work->graph.offsets[base.head]);
}

/* PASS_5_CYCLES also counts the walks that go down a tail, round a triangle and back. Their share on the
 * triangle is taken off here, and the tops let that pass take off the share on the tail. */
CREW_FUNCTION void discount_tailed_walks(const pass_task *task, triangle sides, uint32_t high)
{
    const graphlet_work *work = task->work;
    uint32_t middle = task->graph->neighbours[sides.low_middle];
    uint64_t tails = arcs_above(task->graph, task->root, sides.low_high) +
                     arcs_above(task->graph, middle, sides.middle_high) + upper_degree_of(task->graph, high);
    add_to_column(work->shapes[SHAPE_5_CYCLE], sides.low_middle, 0 - tails);
    add_to_column(work->shapes[SHAPE_5_CYCLE], sides.low_high, 0 - tails);
    add_to_column(work->shapes[SHAPE_5_CYCLE], sides.middle_high, 0 - tails);
    atomic_add_u64(work->triangle_tops + sides.low_high, 1);
    atomic_add_u64(work->triangle_tops + sides.middle_high, 1);
    atomic_add_u64(work->triangle_tops + twin_of(work, sides.middle_high), 1);
}

CREW_FUNCTION void list_triangle(pass_task *task, list_item high)
{
    triangle sides;
    if (find_triangle(task, high, &sides)) {
        visit_bases(task, sides, list_apex);
        if (task->work->triangle_tops) {
            discount_tailed_walks(task, sides, high.value);
        }
    }
}

CREW_FUNCTION void walk_triangles(pass_task *task, uint32_t root, item_visitor visit)
{
    crew_walk(task->team, task, number_members(task, root, 0), open_member, visit);
}
