/* Cliques of 3 to 5 vertices by type, each from its lowest vertex, the root.
 *
 * The edges among the root's out-neighbours become one upper bit matrix for each bit of a link. A clique's
 * last vertex is not visited: all those in a word that have one type are found by masks, and counted at once.
 */
#pragma once

#include "engine/typed/passes/typed_task.h"

/* The matrices, and for each out-neighbour its type and those in its word that have the same. */
HOST_DEVICE uint64_t typed_matrix_bytes(const typed_plan *plan, uint64_t out_neighbours)
{
    uint64_t row_words = plan->matrices.words ? 0 : divide_up(out_neighbours, 64);
    uint64_t words = plan->packing.size > 3 ? plan->packing.link_bits * row_words + 1 : 0;
    return round_up(out_neighbours * (8 * words + sizeof(vertex_type)), 16);
}

HOST_DEVICE bool has_probed_corner(const typed_plan *plan, uint32_t root, uint32_t count)
{
    if (plan->probed_count == plan->graph.vertex_count || (plan->matrices.words && !plan->fills_matrices)) {
        return true;
    }
    const uint32_t *list = plan->graph.neighbours + first_out_arc(&plan->graph, root);
    uint32_t place = lower_bound_in_list(list, count - 1, plan->first_probed);
    return place + 1 < count && is_probed(plan, list[place]);
}

HOST_DEVICE task_size measure_cliques(const typed_plan *plan, uint32_t root)
{
    uint64_t count = out_degree_of(&plan->graph, root);
    uint64_t steps_per_pair = plan->packing.size == 5 ? 8 + count : (uint64_t)4 * (plan->packing.size - 2);
    task_size size = size_task(root + 1, plan->graph.vertex_count, count, 0, count * count * steps_per_pair);
    size.bytes += typed_matrix_bytes(plan, count);
    return count < 2 || !has_probed_corner(plan, root, (uint32_t)count) ? no_task() : size;
}

/* A word of an out-neighbour's row, in each matrix. */
GROUP_FUNCTION uint64_t *row_words_at(const pass_task *task, uint32_t out_neighbour, uint32_t word)
{
    return task->matrix + ((uint64_t)out_neighbour * task->row_words + word) * task->plan->packing.link_bits;
}

GROUP_FUNCTION item_list open_out_neighbour(const pass_task *task, uint64_t out_neighbour)
{
    const csr_view *probed = &task->plan->probed;
    uint32_t vertex = task->graph->neighbours[task->first_arc + out_neighbour];
    return is_probed(task->plan, vertex) ? list_of(probed->neighbours + first_out_arc(probed, vertex),
                                                   out_degree_of(probed, vertex), out_neighbour)
                                         : list_of(NULL, 0, 0);
}

GROUP_FUNCTION unsigned link_to_high(const pass_task *task, list_item high)
{
    return link_on_arc(task->plan, &task->plan->probed,
                       (uint64_t)(high.address - task->plan->probed.neighbours));
}

GROUP_FUNCTION void join_out_neighbours(pass_task *task, list_item high)
{
    uint32_t number = table_count(&task->table, high.value);
    unsigned link = number ? link_to_high(task, high) : 0;
    for (; link; link &= link - 1) {
        scratch_set_bit(row_words_at(task, (uint32_t)high.tag, (number - 1) / 64) + lowest_one(link),
                        (number - 1) % 64);
    }
}

/* The out-neighbours in a word that lie above all the chosen ones, and are joined to them. */
GROUP_FUNCTION uint64_t joined_to_all(const pass_task *task, const uint32_t *chosen, unsigned count,
                                      uint32_t word)
{
    uint64_t joined = UINT64_MAX;
    for (unsigned i = 0; i < count; i++) {
        const uint64_t *words = row_words_at(task, chosen[i], word);
        joined &= words[0] | words[task->plan->packing.link_bits - 1];
    }
    return joined;
}

/* Of one such, among the root and the chosen ones. Narrows `alike` to those of its word with that type. */
GROUP_FUNCTION vertex_type type_in_clique(const pass_task *task, const uint32_t *chosen, unsigned count,
                                          uint32_t number, uint64_t *alike)
{
    pattern_packing packing = task->plan->packing;
    vertex_type type = task->types[number];
    *alike &= task->alike[number];
    for (unsigned i = 0; i < count; i++) {
        for (unsigned bit = 0; bit < packing.link_bits; bit++) {
            uint64_t word = row_words_at(task, chosen[i], number / 64)[bit];
            uint64_t has = word >> number % 64 & 1U;
            *alike &= word ^ (has - 1);
            type |= (vertex_type)has << (type_shift(packing, i + 1) + bit);
        }
    }
    return type;
}

GROUP_FUNCTION void count_last_vertex(const pass_task *task, packed_pattern pattern, const uint32_t *chosen,
                                      unsigned count)
{
    for (uint32_t word = chosen[count - 1] / 64; word < task->row_words; word++) {
        for (uint64_t left = joined_to_all(task, chosen, count, word), alike = 0; left; left &= ~alike) {
            alike = left;
            vertex_type type = type_in_clique(task, chosen, count, 64 * word + lowest_one(left), &alike);
            add_pattern_count(task, pattern | pack_vertex(task->plan->packing, count + 1, type),
                              count_ones(alike));
        }
    }
}

GROUP_FUNCTION void count_5_cliques_on(const pass_task *task, packed_pattern pattern, uint32_t *chosen)
{
    pattern_packing packing = task->plan->packing;
    for (uint32_t word = chosen[1] / 64; word < task->row_words && !group_stopped(task->group); word++) {
        for (uint64_t left = joined_to_all(task, chosen, 2, word); left; left &= left - 1) {
            uint64_t unused = 0;
            chosen[2] = 64 * word + lowest_one(left);
            vertex_type type = type_in_clique(task, chosen, 2, chosen[2], &unused);
            count_last_vertex(task, pattern | pack_vertex(packing, 3, type), chosen, 3);
        }
    }
}

GROUP_FUNCTION void count_on_triangle(const pass_task *task, uint32_t middle, uint32_t high, unsigned across)
{
    pattern_packing packing = task->plan->packing;
    uint32_t chosen[] = {middle, high, 0};
    packed_pattern pattern = pack_vertex(packing, 0, label_of(task->plan, task->root)) |
                             pack_vertex(packing, 1, task->types[chosen[0]]) |
                             pack_vertex(packing, 2, task->types[chosen[1]]) |
                             pack_link(packing, 1, 2, across);
    if (packing.size == 3) {
        add_pattern_count(task, pattern, 1);
    } else if (packing.size == 4) {
        count_last_vertex(task, pattern, chosen, 2);
    } else {
        count_5_cliques_on(task, pattern, chosen);
    }
}

GROUP_FUNCTION void count_on_probe(pass_task *task, list_item high)
{
    uint32_t number = table_count(&task->table, high.value);
    if (number) {
        count_on_triangle(task, (uint32_t)high.tag, number - 1, link_to_high(task, high));
    }
}

/* Of streamed roots, whose out-neighbours' lists have passed. */
GROUP_FUNCTION void count_in_stored_matrices(const pass_task *task, uint32_t count)
{
    for (uint32_t middle = 0; middle + 1 < count && !group_stopped(task->group); middle++) {
        for (uint32_t high = middle + 1 + group_thread(); high < count; high += group_size()) {
            uint64_t unused = 0;
            unsigned across =
                type_in_clique(task, &middle, 1, high, &unused) >> type_shift(task->plan->packing, 1);
            if (across) {
                count_on_triangle(task, middle, high, across);
            }
        }
    }
}

GROUP_FUNCTION void find_alike(const pass_task *task, uint32_t count)
{
    for (uint32_t i = group_thread(); i < count; i += group_size()) {
        uint64_t alike = 0;
        for (uint32_t other = i; other < min_u32(count, i / 64 * 64 + 64); other++) {
            alike |= (uint64_t)(task->types[other] == task->types[i]) << other % 64;
        }
        task->alike[i] = alike;
    }
}

GROUP_FUNCTION void count_cliques_at(pass_task *task, uint32_t root)
{
    const typed_plan *plan = task->plan;
    uint32_t count = task->size.most_keys;
    bool has_matrices = plan->packing.size > 3;
    uint64_t bytes = typed_matrix_bytes(plan, count);
    task->root = root;
    task->first_arc = first_out_arc(task->graph, root);
    task->row_words = has_matrices ? (uint32_t)divide_up(count, 64) : 0;
    uint64_t *stored = (uint64_t *)plan->matrices.words;
    task->matrix =
        stored ? stored + plan->matrices.starts[root] * plan->packing.link_bits : task->group->memory;
    task->alike = stored ? task->group->memory : row_words_at(task, count, 0);
    task->types = (vertex_type *)(task->alike + (has_matrices ? count : 0));
    task->table = table_open(task->group, bytes, task->size, 0);
    group_clear(task->group->memory, bytes);
    group_sync();
    for (uint32_t i = group_thread(); i < count; i += group_size()) {
        table_add(&task->table, task->graph->neighbours[task->first_arc + i], i + 1);
        task->types[i] = type_on_arc(plan, task->first_arc + i);
    }
    group_sync();
    if (has_matrices && !plan->fills_matrices) {
        find_alike(task, count);
    }
    if (stored ? plan->fills_matrices : has_matrices) {
        group_walk(task->group, task, count - 1, open_out_neighbour, join_out_neighbours);
    }
    group_sync();
    if (!stored) {
        group_walk(task->group, task, count - 1, open_out_neighbour, count_on_probe);
    } else if (!plan->fills_matrices) {
        count_in_stored_matrices(task, count);
    }
}
