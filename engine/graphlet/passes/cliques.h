/* The 4-cliques and 5-cliques on each edge, from a symmetric bit matrix of the root's out-neighbours.
 *
 * For each triangle at the root, the other two corners' rows give the cliques that hold it. Counts go on
 * upward arcs only; STEP_MIRROR completes the columns. */
#pragma once

#include "engine/graphlet/passes/triangles.h"

HOST_DEVICE uint64_t matrix_bytes_for(uint64_t out_neighbours)
{
    return round_up(8 * out_neighbours * divide_up(out_neighbours, 64), 16);
}

HOST_DEVICE task_size measure_cliques(const graphlet_columns *columns, uint32_t root)
{
    task_size size = measure_triangles(columns, root, 2);
    uint64_t out_neighbours = size.table.most_keys;
    size.bytes += matrix_bytes_for(out_neighbours);
    size.steps *= columns->shapes[SHAPE_5_CLIQUE] ? 1 + out_neighbours / 8 : 1;
    return out_neighbours < 3 ? no_task() : size;
}

GROUP_FUNCTION uint64_t *matrix_row(const pass_task *task, uint64_t out_neighbour)
{
    return task->matrix + out_neighbour * task->row_words;
}

GROUP_FUNCTION void join_out_neighbours(pass_task *task, list_item high)
{
    uint32_t number = table_count(&task->table, high.value);
    if (number) {
        scratch_set_bit(matrix_row(task, high.tag), number - 1);
        scratch_set_bit(matrix_row(task, number - 1), (uint32_t)high.tag);
    }
}

/* The edges among the out-neighbours that are in both rows. */
GROUP_FUNCTION uint64_t edges_among_common(const pass_task *task, const uint64_t *first,
                                           const uint64_t *second)
{
    uint64_t found = 0;
    for (uint32_t word = 0; word < task->row_words; word++) {
        for (uint64_t left = first[word] & second[word]; left; left &= left - 1) {
            const uint64_t *third = matrix_row(task, 64 * word + lowest_one(left));
            found += count_ones(left & third[word]);
            for (uint32_t x = word + 1; x < task->row_words; x++) {
                found += count_ones(first[x] & second[x] & third[x]);
            }
        }
    }
    return found;
}

/* `mappings` are those that send one given further vertex to the root. The root's own edges get theirs from
 * each of the triangles that they are in. */
GROUP_FUNCTION void add_cliques(uint64_t *column, triangle edges, unsigned further_vertices,
                                uint64_t mappings)
{
    add_to_column(column, edges.low_middle, mappings);
    add_to_column(column, edges.low_high, mappings);
    add_to_column(column, edges.middle_high, further_vertices * mappings);
}

GROUP_FUNCTION void count_cliques_on_triangle(pass_task *task, list_item high)
{
    triangle edges;
    if (!find_triangle(task, high, &edges)) {
        return;
    }
    const uint64_t *first = matrix_row(task, high.tag);
    const uint64_t *second = matrix_row(task, edges.low_high - task->first_arc);
    uint64_t common = 0;
    for (uint32_t x = 0; x < task->row_words; x++) {
        common += count_ones(first[x] & second[x]);
    }
    add_cliques(task->columns->shapes[SHAPE_4_CLIQUE], edges, 2, common);
    uint64_t *fives = task->columns->shapes[SHAPE_5_CLIQUE];
    if (fives && common > 1 && !group_stopped(task->group)) {
        add_cliques(fives, edges, 3, 2 * edges_among_common(task, first, second));
    }
}

GROUP_FUNCTION void count_cliques_at(pass_task *task, uint32_t root)
{
    uint64_t matrix_bytes = matrix_bytes_for(task->size.most_keys);
    task->matrix = task->group->memory;
    task->row_words = (uint32_t)divide_up(task->size.most_keys, 64);
    uint32_t lists = number_out_neighbours(task, root, matrix_bytes);
    group_clear(task->matrix, matrix_bytes);
    group_sync();
    group_walk(task->group, task, lists, open_out_neighbour, join_out_neighbours);
    group_sync();
    group_walk(task->group, task, lists, open_out_neighbour, count_cliques_on_triangle);
}
