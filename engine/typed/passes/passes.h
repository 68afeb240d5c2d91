/* Every typed pass by its name. */
#pragma once

#include "engine/typed/passes/cliques.h"
#include "engine/typed/passes/surroundings.h"

HOST_DEVICE task_size measure_typed_task(typed_pass pass, const typed_plan *plan, uint64_t number)
{
    if (plan->counters.keys && SHARED_LOAD(*plan->counters.is_full)) {
        return no_task();
    }
    switch (pass) {
    case TYPED_VERTICES:
        return measure_vertex(plan, (uint32_t)number);
    case TYPED_EDGES:
        return measure_edge(plan, number);
    case TYPED_CYCLES:
        return measure_cycles(plan, (uint32_t)number);
    default:
        return measure_cliques(plan, (uint32_t)number);
    }
}

GROUP_FUNCTION void run_typed_task(typed_pass pass, const typed_plan *plan, pass_group *group,
                                   uint64_t number, table_size size)
{
    if (plan->counters.keys && group_any(SHARED_LOAD(*plan->counters.is_full))) {
        return;
    }
    pass_task task;
    task.plan = plan;
    task.graph = &plan->graph;
    task.group = group;
    task.size = size;
    task.copy = plan->counters.copies ? copy_of_group(&plan->counters, group->number) : 0;
    task.graph_number = plan->packing.graph_bits
                            ? plan->graphs[pass == TYPED_EDGES ? plan->graph.out_neighbours[number] : number]
                            : 0;
    switch (pass) {
    case TYPED_VERTICES:
        count_at_vertex(&task, (uint32_t)number);
        break;
    case TYPED_EDGES:
        count_at_edge(&task, number);
        break;
    case TYPED_CYCLES:
        count_cycles_at(&task, (uint32_t)number);
        break;
    default:
        count_cliques_at(&task, (uint32_t)number);
    }
}
