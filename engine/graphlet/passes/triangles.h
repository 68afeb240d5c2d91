/* Passes over every triangle, found from its lowest vertex with the numbers of all its arcs.
 *
 * The table numbers the root's higher neighbours, its members. A member's own higher neighbours that are in
 * the table close triangles. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

HOST_DEVICE task_size measure_triangles(const graphlet_work *work, uint32_t root, unsigned steps_per_pair)
{
    uint64_t members = upper_degree_of(&work->graph, root);
    return members < 2 ? no_task()
                       : size_task(root + 1, work->graph.vertex_count, members, 0,
                                   members * members * steps_per_pair);
}

/* Returns the number of lists to walk: the highest member closes nothing. */
CREW_FUNCTION uint32_t number_members(pass_task *task, uint32_t root, uint64_t bytes_taken)
{
    task->root = root;
    task->first_arc = first_upper_arc(task->graph, root);
    task->table = table_open(task->team, bytes_taken, task->size, 0);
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

/* Arc i runs round the triangle from corner i to the next, and arc i + 3 is its twin. */
enum { TRIANGLE_ARCS = 6 };

typedef struct {
    uint32_t corners[3];
    uint64_t numbers[TRIANGLE_ARCS];
} triangle_arcs;

CREW_FUNCTION triangle_arcs arcs_of(const pass_task *task, triangle sides)
{
    full_arc first = arc_from(task->work, task->root, sides.low_middle);
    full_arc second = arc_from(task->work, first.head, sides.middle_high);
    triangle_arcs arcs = {{first.tail, second.tail, second.head},
                          {first.number, second.number, twin_of(task->work, sides.low_high), first.twin,
                           second.twin, sides.low_high}};
    return arcs;
}

/* The arcs that lead to the apex of a side from its start and from its end. */
CREW_FUNCTION unsigned start_to_apex(unsigned side)
{
    return 3 + (side + 2) % 3;
}

CREW_FUNCTION unsigned end_to_apex(unsigned side)
{
    return (side + 1) % 3;
}

/* One factor at a time for all arcs, so that the loads overlap. Upward arcs lie closer together. */
CREW_FUNCTION void multiply_on_arcs(const graphlet_work *work, const product *term, const triangle_arcs *arcs,
                                    uint64_t values[TRIANGLE_ARCS])
{
    for (unsigned i = 0; i < TRIANGLE_ARCS; i++) {
        values[i] = 1;
    }
    for (const factor *part = term->factors; part < term->factors + term->count; part++) {
        bool at_vertex = part->place == AT_TAIL || part->place == AT_HEAD;
        bool backwards = part->place == AT_HEAD || part->place == AT_TWIN;
        const uint64_t *column =
            at_vertex ? vertex_column(work, part->column) : arc_column(work, part->column);
        uint64_t found[TRIANGLE_ARCS];
        for (unsigned i = 0; i < TRIANGLE_ARCS; i++) {
            uint64_t upward = min_u64(arcs->numbers[i % 3], arcs->numbers[i % 3 + 3]);
            uint64_t arc = part->place == AT_EITHER_ARC ? upward : arcs->numbers[i];
            found[i] = column[at_vertex ? arcs->corners[(i + i / 3) % 3] : arc];
        }
        for (unsigned i = 0; i < TRIANGLE_ARCS; i++) {
            values[i] *= backwards ? found[(i + 3) % TRIANGLE_ARCS] : found[i];
        }
    }
}

CREW_FUNCTION void sum_triangle(pass_task *task, list_item high)
{
    const graphlet_work *work = task->work;
    triangle sides;
    if (!find_triangle(task, high, &sides)) {
        return;
    }
    triangle_arcs arcs = arcs_of(task, sides);
    for (const column_sum *sum = work->sums; sum < work->sums + work->sum_count; sum++) {
        uint64_t first[TRIANGLE_ARCS];
        uint64_t second[TRIANGLE_ARCS];
        multiply_on_arcs(work, &sum->first, &arcs, first);
        multiply_on_arcs(work, &sum->second, &arcs, second);
        uint64_t *column = arc_column(work, sum->column);
        for (unsigned side = 0; side < 3; side++) {
            add_to_column(column, arcs.numbers[side], first[start_to_apex(side)] * second[end_to_apex(side)]);
            add_to_column(column, arcs.numbers[side + 3],
                          first[end_to_apex(side)] * second[start_to_apex(side)]);
        }
    }
}

/* Both arcs of a side take their places from the count on the upward one. */
CREW_FUNCTION void list_apex(const graphlet_work *work, const triangle_arcs *arcs, unsigned side)
{
    const uint64_t *numbers = arcs->numbers;
    const uint64_t *offsets = work->graph.offsets;
    uint32_t place =
        atomic_add_u32(work->apexes_to_list + min_u64(numbers[side], numbers[side + 3]), UINT32_MAX) - 1;
    apexes_of(work, numbers[side])[place] =
        (uint32_t)(numbers[start_to_apex(side)] - offsets[arcs->corners[side]]);
    apexes_of(work, numbers[side + 3])[place] =
        (uint32_t)(numbers[end_to_apex(side)] - offsets[arcs->corners[(side + 1) % 3]]);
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
        triangle_arcs arcs = arcs_of(task, sides);
        for (unsigned side = 0; side < 3; side++) {
            list_apex(task->work, &arcs, side);
        }
        if (task->work->triangle_tops) {
            discount_tailed_walks(task, sides, high.value);
        }
    }
}

CREW_FUNCTION void walk_triangles(pass_task *task, uint32_t root, item_visitor visit)
{
    crew_walk(task->team, task, number_members(task, root, 0), open_member, visit);
}
