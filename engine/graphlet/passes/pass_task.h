/* One thread's view of the task that its thread group is working on. */
#pragma once

#include "engine/graphlet/passes/arcs.h"
#include "engine/runtime/passes/key_table.h"

struct pass_task {
    const graphlet_columns *columns;
    const csr_view *graph;
    pass_group *group;
    table_size size;
    key_table table;
    uint32_t root;
    uint64_t first_arc; /* Of the root's arcs that the pass goes through. */

    uint64_t *matrix; /* For cliques. */
    uint32_t row_words;

    const shared_hubs *shared; /* For pairs: by class, with the root. NULL if it has no hub. */
    uint32_t walked;           /* Its neighbours that are no hubs. */

    uint64_t arc; /* For links. */
    uint64_t sum;
};

GROUP_FUNCTION void start_at_root(pass_task *task, uint32_t root, unsigned weights)
{
    task->root = root;
    task->first_arc = task->graph->offsets[root];
    task->table = table_open(task->group, 0, task->size, weights);
}

GROUP_FUNCTION uint64_t arc_at(const pass_task *task, const uint32_t *neighbour)
{
    return (uint64_t)(neighbour - task->graph->neighbours);
}

/* A centre's neighbours below the root, tagged with the arc to that centre. */
GROUP_FUNCTION item_list open_lower_endpoints(const pass_task *task, uint64_t index)
{
    const csr_view *graph = task->graph;
    uint64_t arc = task->first_arc + index;
    return list_of(graph->neighbours + graph->offsets[graph->neighbours[arc]],
                   task->columns->reverse_positions[arc], arc);
}

GROUP_FUNCTION void count_endpoint(pass_task *task, list_item endpoint)
{
    table_add(&task->table, endpoint.value, 1);
}
