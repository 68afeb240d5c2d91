/* The 4-cliques and 5-cliques on each edge, from a symmetric bit matrix of the root's members.
 *
 * For each triangle at the root, the other two corners' rows give the cliques that hold it. Counts go on
 * upward arcs only; STEP_MIRROR completes the columns. */
#pragma once

#include "engine/graphlet/passes/triangles.h"

HOST_DEVICE uint64_t member_matrix_bytes(uint64_t members)
{
    return round_up(8 * members * divide_up(members, 64), 16);
}

HOST_DEVICE task_size measure_cliques(const graphlet_work *work, uint32_t root)
{
    task_size size = measure_triangles(work, root, 2);
    uint64_t members = size.table.most_keys;
    size.bytes += member_matrix_bytes(members);
    size.steps *= work->shapes[SHAPE_5_CLIQUE] ? 1 + members / 8 : 1;
    return members < 3 ? no_task() : size;
}

CREW_FUNCTION uint64_t *member_row(const pass_task *task, uint64_t member)
{
    return task->matrix + member * task->row_words;
}

CREW_FUNCTION void join_members(pass_task *task, list_item high)
{
    uint32_t number = table_count(&task->table, high.value);
    if (number) {
        scratch_set_bit(member_row(task, high.tag), number - 1);
        scratch_set_bit(member_row(task, number - 1), (uint32_t)high.tag);
    }
}

/* The edges among the members that are in both rows. */
CREW_FUNCTION uint64_t edges_among_common(const pass_task *task, const uint64_t *first,
                                          const uint64_t *second)
{
    uint64_t edges = 0;
    for (uint32_t word = 0; word < task->row_words; word++) {
        for (uint64_t left = first[word] & second[word]; left; left &= left - 1) {
            const uint64_t *third = member_row(task, 64 * word + lowest_one(left));
            edges += count_ones(left & third[word]);
            for (uint32_t x = word + 1; x < task->row_words; x++) {
                edges += count_ones(first[x] & second[x] & third[x]);
            }
        }
    }
    return edges;
}

/* Columns count mappings. Those that send a given further vertex to the root make up one share. The root's
 * own edges get theirs from each of the triangles that they are in. */
CREW_FUNCTION void add_cliques(uint64_t *column, triangle sides, unsigned further_vertices, uint64_t share)
{
    add_to_column(column, sides.low_middle, share);
    add_to_column(column, sides.low_high, share);
    add_to_column(column, sides.middle_high, further_vertices * share);
}

CREW_FUNCTION void count_cliques_on_triangle(pass_task *task, list_item high)
{
    triangle sides;
    if (!find_triangle(task, high, &sides)) {
        return;
    }
    const uint64_t *first = member_row(task, high.tag);
    const uint64_t *second = member_row(task, sides.low_high - task->first_arc);
    uint64_t common = 0;
    for (uint32_t x = 0; x < task->row_words; x++) {
        common += count_ones(first[x] & second[x]);
    }
    add_cliques(task->work->shapes[SHAPE_4_CLIQUE], sides, 2, common);
    uint64_t *fives = task->work->shapes[SHAPE_5_CLIQUE];
    if (fives && common > 1 && !crew_stopped(task->team)) {
        add_cliques(fives, sides, 3, 2 * edges_among_common(task, first, second));
    }
}

CREW_FUNCTION void count_cliques_at(pass_task *task, uint32_t root)
{
    uint64_t matrix_bytes = member_matrix_bytes(task->size.most_keys);
    task->matrix = task->team->memory;
    task->row_words = (uint32_t)divide_up(task->size.most_keys, 64);
    uint32_t lists = number_members(task, root, matrix_bytes);
    crew_clear(task->matrix, matrix_bytes);
    crew_sync();
    crew_walk(task->team, task, lists, open_member, join_members);
    crew_sync();
    crew_walk(task->team, task, lists, open_member, count_cliques_on_triangle);
}
