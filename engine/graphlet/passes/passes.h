/* Every pass by its name. A back end measures each task, finds it a thread group with enough scratch, and
 * runs it. */
#pragma once

#include "engine/graphlet/passes/cliques.h"
#include "engine/graphlet/passes/cycles.h"
#include "engine/graphlet/passes/links.h"
#include "engine/graphlet/passes/pair_columns.h"
#include "engine/graphlet/passes/pair_totals.h"
#include "engine/graphlet/passes/weighted_cycles.h"

/* Only PASS_LINKS runs on a range, whose first arc is then its first task. */
HOST_DEVICE uint64_t pass_task_count(graphlet_pass pass, const graphlet_columns *columns)
{
    if (columns->range.root_count) {
        return columns->range.arc_count;
    }
    return pass == PASS_LINKS ? 2 * columns->graph.edge_count : columns->graph.vertex_count;
}

/* Where the totals of a thread group's threads belong. */
HOST_DEVICE count_total *pass_totals(graphlet_pass pass, const graphlet_columns *columns)
{
    if (pass == PASS_LINKS) {
        return columns->totals + TOTAL_WHEEL;
    }
    return columns->totals + (pass == PASS_PAIR_TOTALS ? TOTAL_K23 : TOTAL_5_WALKS);
}

HOST_DEVICE task_size measure_task(graphlet_pass pass, const graphlet_columns *columns, uint64_t number)
{
    uint32_t root = (uint32_t)number;

    switch (pass) {
    case PASS_CLIQUES:
        return measure_cliques(columns, root);
    case PASS_4_CYCLES:
        return in_degree_of(&columns->graph, root) < 2 ? no_task() : measure_cycles(columns, root, 0, 2);
    case PASS_WEIGHTED_4_CYCLES:
        return in_degree_of(&columns->graph, root) < 2 ? no_task()
                                                       : measure_cycles(columns, root, WEDGE_WEIGHTS, 4);
    case PASS_5_CYCLES:
        return measure_cycles(columns, root, FIVE_CYCLE_WEIGHTS, STEPS_PER_ENDPOINT);
    case PASS_5_CYCLE_TOTAL:
        return measure_cycles(columns, root, 0, STEPS_PER_ENDPOINT);
    case PASS_PAIRS:
    case PASS_PAIR_TOTALS:
        return measure_pairs(columns, root, pass == PASS_PAIR_TOTALS);
    case PASS_LINKS:
        return measure_link(columns, number);
    case PASS_TRIANGLE_SUMS:
        return measure_triangles(columns, root, 2 * columns->sum_count);
    default:
        return measure_triangles(columns, root, 1);
    }
}

GROUP_FUNCTION void run_task(graphlet_pass pass, const graphlet_columns *columns, pass_group *group,
                             uint64_t number, table_size size)
{
    pass_task task;
    task.columns = columns;
    task.graph = &columns->graph;
    task.group = group;
    task.size = size;
    uint32_t root = (uint32_t)number;
    switch (pass) {
    case PASS_TRIANGLES:
        walk_triangles(&task, root, count_triangle);
        break;
    case PASS_TRIANGLE_SUMS:
        walk_triangles(&task, root, sum_triangle);
        break;
    case PASS_COMMON_NEIGHBOURS:
        walk_triangles(&task, root, list_triangle);
        break;
    case PASS_CLIQUES:
        count_cliques_at(&task, root);
        break;
    case PASS_4_CYCLES:
        count_4_cycles_at(&task, root);
        break;
    case PASS_WEIGHTED_4_CYCLES:
        weigh_4_cycles_at(&task, root);
        break;
    case PASS_5_CYCLES:
        count_5_cycles_at(&task, root);
        break;
    case PASS_5_CYCLE_TOTAL:
        total_5_cycles_at(&task, root);
        break;
    case PASS_PAIRS:
        count_pairs_at(&task, root);
        break;
    case PASS_PAIR_TOTALS:
        total_pairs_at(&task, root);
        break;
    default:
        count_link_at(&task, number);
    }
}
