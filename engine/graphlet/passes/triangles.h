/* Passes over every triangle, found from its lowest vertex with the numbers of all its arcs.
 *
 * The table numbers the root's out-neighbours. Their own out-neighbours that are in the table close
 * triangles. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

HOST_DEVICE task_size measure_triangles(const graphlet_columns *columns, uint32_t root,
                                        unsigned steps_per_pair)
{
    uint64_t out_neighbours = out_degree_of(&columns->graph, root);
    return out_neighbours < 2 ? no_task()
                              : size_task(root + 1, columns->graph.vertex_count, out_neighbours, 0,
                                          out_neighbours * out_neighbours * steps_per_pair);
}

/* Returns the number of lists to walk: the highest out-neighbour closes nothing. */
GROUP_FUNCTION uint32_t number_out_neighbours(pass_task *task, uint32_t root, uint64_t bytes_taken)
{
    task->root = root;
    task->first_arc = first_out_arc(task->graph, root);
    task->table = table_open(task->group, bytes_taken, task->size, 0);
    for (uint32_t i = group_thread(); i < task->size.most_keys; i += group_size()) {
        table_add(&task->table, task->graph->neighbours[task->first_arc + i], i + 1);
    }
    group_sync();
    return task->size.most_keys - 1;
}

GROUP_FUNCTION item_list open_out_neighbour(const pass_task *task, uint64_t out_neighbour)
{
    const csr_view *graph = task->graph;
    uint32_t vertex = graph->neighbours[task->first_arc + out_neighbour];
    return list_of(graph->neighbours + first_out_arc(graph, vertex), out_degree_of(graph, vertex),
                   out_neighbour);
}

/* The arcs that lead upwards among its low, middle and high corners. */
typedef struct {
    uint64_t low_middle, low_high, middle_high;
} triangle;

GROUP_FUNCTION bool find_triangle(const pass_task *task, list_item high, triangle *found)
{
    uint32_t number = table_count(&task->table, high.value);
    found->low_middle = task->first_arc + high.tag;
    found->low_high = task->first_arc + number - 1;
    found->middle_high = arc_at(task, high.address);
    return number != 0;
}

/* Counts on upward arcs only; STEP_MIRROR completes the column. */
GROUP_FUNCTION void count_triangle(pass_task *task, list_item high)
{
    triangle edges;
    if (find_triangle(task, high, &edges)) {
        uint64_t *column = task->columns->shapes[SHAPE_TRIANGLE];
        atomic_add_u64(column + edges.low_middle, 1);
        atomic_add_u64(column + edges.low_high, 1);
        atomic_add_u64(column + edges.middle_high, 1);
    }
}

/* Arc i runs round the triangle from corner i to the next, and arc i + 3 is its reverse. */
enum { TRIANGLE_ARCS = 6 };

typedef struct {
    uint32_t corners[3];
    uint64_t numbers[TRIANGLE_ARCS];
} triangle_arcs;

GROUP_FUNCTION triangle_arcs arcs_of(const pass_task *task, triangle edges)
{
    full_arc first = arc_from(task->columns, task->root, edges.low_middle);
    full_arc second = arc_from(task->columns, first.head, edges.middle_high);
    triangle_arcs arcs = {{first.tail, second.tail, second.head},
                          {first.number, second.number, reverse_of(task->columns, edges.low_high),
                           first.reverse, second.reverse, edges.low_high}};
    return arcs;
}

/* The arcs that lead to the third corner of an edge from its start and from its end. */
GROUP_FUNCTION unsigned start_to_third(unsigned edge)
{
    return 3 + (edge + 2) % 3;
}

GROUP_FUNCTION unsigned end_to_third(unsigned edge)
{
    return (edge + 1) % 3;
}

/* One factor at a time for all arcs, so that the loads overlap. Upward arcs lie closer together. */
GROUP_FUNCTION void multiply_on_arcs(const graphlet_columns *columns, const column_product *hom,
                                     const triangle_arcs *arcs, uint64_t values[TRIANGLE_ARCS])
{
    for (unsigned i = 0; i < TRIANGLE_ARCS; i++) {
        values[i] = 1;
    }
    for (const column_factor *part = hom->factors; part < hom->factors + hom->count; part++) {
        bool at_vertex = part->place == AT_TAIL || part->place == AT_HEAD;
        bool backwards = part->place == AT_HEAD || part->place == AT_REVERSE;
        const uint64_t *column =
            at_vertex ? vertex_column(columns, part->column) : arc_column(columns, part->column);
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

GROUP_FUNCTION void sum_triangle(pass_task *task, list_item high)
{
    const graphlet_columns *columns = task->columns;
    triangle edges;
    if (!find_triangle(task, high, &edges)) {
        return;
    }
    triangle_arcs arcs = arcs_of(task, edges);
    for (const column_sum *sum = columns->sums; sum < columns->sums + columns->sum_count; sum++) {
        uint64_t first[TRIANGLE_ARCS];
        uint64_t second[TRIANGLE_ARCS];
        multiply_on_arcs(columns, &sum->first, &arcs, first);
        multiply_on_arcs(columns, &sum->second, &arcs, second);
        uint64_t *column = arc_column(columns, sum->column);
        for (unsigned edge = 0; edge < 3; edge++) {
            add_to_column(column, arcs.numbers[edge],
                          first[start_to_third(edge)] * second[end_to_third(edge)]);
            add_to_column(column, arcs.numbers[edge + 3],
                          first[end_to_third(edge)] * second[start_to_third(edge)]);
        }
    }
}

/* Both arcs of an edge take their places from the count on the upward one. */
GROUP_FUNCTION void list_common_neighbour(const graphlet_columns *columns, const triangle_arcs *arcs,
                                          unsigned edge)
{
    const uint64_t *numbers = arcs->numbers;
    const uint64_t *offsets = columns->graph.offsets;
    uint32_t place =
        atomic_add_u32(columns->common_to_list + min_u64(numbers[edge], numbers[edge + 3]), UINT32_MAX) - 1;
    common_neighbours_of(columns, numbers[edge])[place] =
        (uint32_t)(numbers[start_to_third(edge)] - offsets[arcs->corners[edge]]);
    common_neighbours_of(columns, numbers[edge + 3])[place] =
        (uint32_t)(numbers[end_to_third(edge)] - offsets[arcs->corners[(edge + 1) % 3]]);
}

/* PASS_5_CYCLES also counts the walks that go down a tail, round a triangle and back. Their part on the
 * triangle is taken off here, and the tops let that pass take off the part on the tail. */
GROUP_FUNCTION void discount_tailed_walks(const pass_task *task, triangle edges, uint32_t high)
{
    const graphlet_columns *columns = task->columns;
    uint32_t second_corner = task->graph->neighbours[edges.low_middle];
    uint64_t tails = arcs_above(task->graph, task->root, edges.low_high) +
                     arcs_above(task->graph, second_corner, edges.middle_high) +
                     out_degree_of(task->graph, high);
    add_to_column(columns->shapes[SHAPE_5_CYCLE], edges.low_middle, 0 - tails);
    add_to_column(columns->shapes[SHAPE_5_CYCLE], edges.low_high, 0 - tails);
    add_to_column(columns->shapes[SHAPE_5_CYCLE], edges.middle_high, 0 - tails);
    atomic_add_u64(columns->triangle_tops + edges.low_high, 1);
    atomic_add_u64(columns->triangle_tops + edges.middle_high, 1);
    atomic_add_u64(columns->triangle_tops + reverse_of(columns, edges.middle_high), 1);
}

GROUP_FUNCTION void list_triangle(pass_task *task, list_item high)
{
    triangle edges;
    if (find_triangle(task, high, &edges)) {
        triangle_arcs arcs = arcs_of(task, edges);
        for (unsigned edge = 0; edge < 3; edge++) {
            list_common_neighbour(task->columns, &arcs, edge);
        }
        if (task->columns->triangle_tops) {
            discount_tailed_walks(task, edges, high.value);
        }
    }
}

GROUP_FUNCTION void walk_triangles(pass_task *task, uint32_t root, item_visitor visit)
{
    group_walk(task->group, task, number_out_neighbours(task, root, 0), open_out_neighbour, visit);
}
