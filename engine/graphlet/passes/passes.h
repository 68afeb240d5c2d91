/* Every pass by its name. A back end measures each task, finds it a crew with enough scratch, and runs it. */
#pragma once

#include "engine/graphlet/passes/cliques.h"
#include "engine/graphlet/passes/cycles.h"
#include "engine/graphlet/passes/links.h"
#include "engine/graphlet/passes/pairs.h"

HOST_DEVICE uint64_t pass_task_count(graphlet_pass pass, const graph_view *graph)
{
    return pass == PASS_LINKS ? 2 * graph->edge_count : graph->vertex_count;
}

/* Where the totals of a crew's threads belong. */
HOST_DEVICE count_total *pass_totals(graphlet_pass pass, const graphlet_work *work)
{
    return work->totals + (pass == PASS_PAIR_TOTALS ? TOTAL_K23 : TOTAL_5_WALKS);
}

HOST_DEVICE task_size measure_task(graphlet_pass pass, const graphlet_work *work, uint64_t number)
{
    uint32_t root = (uint32_t)number;
    if (!share_has(work->share, root)) {
        return no_task();
    }
    switch (pass) {
    case PASS_CLIQUES:
        return measure_cliques(work, root);
    case PASS_4_CYCLES:
        return lower_degree_of(&work->graph, root) < 2 ? no_task() : measure_cycles(work, root, 0, 2);
    case PASS_5_CYCLES:
        return measure_cycles(work, root, FIVE_CYCLE_WEIGHTS, STEPS_PER_END);
    case PASS_5_CYCLE_TOTAL:
        return measure_cycles(work, root, 0, STEPS_PER_END);
    case PASS_PAIRS:
    case PASS_PAIR_TOTALS:
        return measure_pairs(work, root, pass == PASS_PAIR_TOTALS);
    case PASS_LINKS:
        return measure_link(work, number);
    case PASS_TRIANGLE_SUMS:
        return measure_triangles(work, root, 2 * work->sum_count);
    default:
        return measure_triangles(work, root, 1);
    }
}

CREW_FUNCTION void run_task(graphlet_pass pass, const graphlet_work *work, crew *team, uint64_t number,
                            table_size size)
{
    pass_task task;
    task.work = work;
    task.graph = &work->graph;
    task.team = team;
    task.size = size;
    uint32_t root = (uint32_t)number;
    switch (pass) {
    case PASS_TRIANGLES:
        walk_triangles(&task, root, count_triangle);
        break;
    case PASS_TRIANGLE_SUMS:
        walk_triangles(&task, root, sum_triangle);
        break;
    case PASS_APEXES:
        walk_triangles(&task, root, list_triangle);
        break;
    case PASS_CLIQUES:
        count_cliques_at(&task, root);
        break;
    case PASS_4_CYCLES:
        count_4_cycles_at(&task, root);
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
