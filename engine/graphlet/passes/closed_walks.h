/* The pass of closed walks. The table counts w2, and its one weight is w3. */
#pragma once

#include "engine/graphlet/closed_walks.h"
#include "engine/runtime/passes/key_table.h"

enum { SHARED_SUM_BYTES = 16 };

static const char closed_walk_stage[] = "counting closed walks";

struct pass_task {
    const csr_view *graph;
    key_table table;
    uint32_t root;
    count128 far_edges;
};

HOST_DEVICE item_list neighbours_below(const csr_view *graph, uint32_t vertex, uint32_t root, uint64_t tag)
{
    const uint32_t *list = graph->neighbours + graph->offsets[vertex];
    uint32_t degree = degree_of(graph, vertex);
    return list_of(
        list, degree && list[degree - 1] >= root ? lower_bound_in_list(list, degree, root) : degree, tag);
}

/* The last of a list has the most neighbours. */
HOST_DEVICE task_size measure_closed_walks(const csr_view *graph, uint32_t root)
{
    const uint32_t *centres = graph->neighbours + graph->offsets[root];
    uint64_t steps = 0;
    uint64_t reached = 0;
    for (uint32_t i = 0; i < in_degree_of(graph, root); i++) {
        item_list ends = neighbours_below(graph, centres[i], root, 0);
        uint64_t most = ends.length ? (uint64_t)ends.length *
                                          (1 + (uint64_t)degree_of(graph, ends.items[ends.length - 1]))
                                    : 0;
        reached = min_u64(root, reached + min_u64(most, root));
        steps += 1 + min_u64(most, graph->edge_count);
    }
    task_size size = size_task(0, root, reached, 1, min_u64(steps, 4 * graph->edge_count));
    size.bytes += SHARED_SUM_BYTES;
    return size;
}

GROUP_FUNCTION item_list open_second_steps(const pass_task *task, uint64_t index)
{
    return neighbours_below(task->graph, task->graph->neighbours[task->graph->offsets[task->root] + index],
                            task->root, 0);
}

GROUP_FUNCTION void count_second_step(pass_task *task, list_item end)
{
    table_add(&task->table, end.value, 1);
}

/* Third steps add keys meanwhile, but no counts. */
GROUP_FUNCTION item_list open_third_steps(const pass_task *task, uint64_t slot)
{
    uint32_t walks = task->table.counts[slot];
    return walks ? neighbours_below(task->graph, table_key(&task->table, (uint32_t)slot), task->root, walks)
                 : list_of(NULL, 0, 0);
}

GROUP_FUNCTION void count_third_step(pass_task *task, list_item end)
{
    scratch_add_wide(table_weight(&task->table, 0, table_insert(&task->table, end.value)), (uint32_t)end.tag);
}

/* The higher neighbours of the vertex in a slot, tagged with its walks. */
GROUP_FUNCTION item_list open_fourth_steps(const pass_task *task, uint64_t slot)
{
    uint64_t walks = *table_weight(&task->table, 0, (uint32_t)slot);
    if (!walks) {
        return list_of(NULL, 0, 0);
    }
    uint32_t vertex = table_key(&task->table, (uint32_t)slot);
    return list_of(task->graph->out_neighbours + task->graph->out_offsets[vertex],
                   out_degree_of(task->graph, vertex), walks);
}

GROUP_FUNCTION void join_walks(pass_task *task, list_item end)
{
    if (end.value < task->root) {
        task->far_edges +=
            (count128)end.tag * *table_weight(&task->table, 0, table_find(&task->table, end.value));
    }
}

GROUP_FUNCTION void count_closed_walks_at(const closed_walk_plan *plan, pass_group *group, uint32_t root,
                                          table_size size)
{
    const csr_view *graph = &plan->graph;
    pass_task task = {graph, table_open(group, SHARED_SUM_BYTES, size, 1), root, 0};
    uint64_t *in_three = group->memory;
    count128 in_two = in_degree_of(graph, root);
    group_clear(in_three, SHARED_SUM_BYTES);
    group_walk(group, &task, (uint64_t)in_two, open_second_steps, count_second_step);
    group_sync();
    for (uint32_t i = group_thread(); i < in_two; i += group_size()) {
        scratch_add_wide(in_three, table_count(&task.table, graph->neighbours[graph->offsets[root] + i]));
    }
    group_sync();
    group_walk(group, &task, task.table.slots, open_third_steps, count_third_step);
    group_sync();
    count128 in_four = 0; /* This thread's part, as are the next two. */
    count128 in_five = 0;
    count128 in_six = 0;
    for (uint32_t slot = group_thread(); slot < task.table.slots; slot += group_size()) {
        uint64_t two = task.table.counts[slot];
        uint64_t three = *table_weight(&task.table, 0, slot);
        if (two | three) {
            in_four += (count128)(two * two);
            in_five += (count128)two * three;
            in_six += (count128)three * three;
        }
    }
    /* The closed walks of a graph are at most its arcs to the power of half their length. */
    count128 once = !group_thread();
    if (plan->length == SHORTEST_CLOSED_WALK) {
        group->totals[0] += 6 * (in_six + in_two * in_four) +
                            once * (3 * (count128)*in_three * *in_three + 2 * in_two * in_two * in_two);
        return;
    }
    group_walk(group, &task, task.table.slots, open_fourth_steps, join_walks);
    group->totals[0] +=
        7 * (2 * task.far_edges + in_two * in_five + *in_three * (in_four + once * in_two * in_two));
}
