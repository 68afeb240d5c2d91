/* Shapes with a vertex that touches all the others, found in its link: the graph among its neighbours.
 *
 * A task is the arc from that root to one neighbour, the start. The apex lists of the root's arcs are the
 * link's own neighbour lists, so the table counts the link's wedges start-middle-end by their end. Middles
 * are marked: the count of a marked end is the number of 4-cliques on its triangle with the arc. */
#pragma once

#include "engine/graphlet/passes/pass_task.h"

HOST_DEVICE task_size measure_link(const graphlet_work *work, uint64_t arc)
{
    uint32_t middles = apex_count(work, arc);
    if (middles < 2) {
        return no_task();
    }
    uint32_t root = work->graph.neighbours[twin_of(work, arc)];
    const uint32_t *positions = apexes_of(work, arc);
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < middles; i++) {
        wedges += apex_count(work, work->graph.offsets[root] + positions[i]);
    }
    return size_task(0, degree_of(&work->graph, root), wedges + middles, 0, wedges);
}

CREW_FUNCTION uint64_t root_to_middle(const pass_task *task, uint64_t index)
{
    return task->first_arc + apexes_of(task->work, task->arc)[index];
}

CREW_FUNCTION item_list open_link_middle(const pass_task *task, uint64_t index)
{
    uint64_t arc = root_to_middle(task, index);
    return list_of(apexes_of(task->work, arc), apex_count(task->work, arc), 0);
}

CREW_FUNCTION void count_link_end(pass_task *task, list_item end)
{
    task->sum += table_add(&task->table, end.value, MARKED_UNIT) / MARKED_UNIT;
}

CREW_FUNCTION void add_cliques_on_triangles(const pass_task *task, uint32_t middles)
{
    const graphlet_work *work = task->work;
    uint64_t tails = 0;
    uint64_t hats = 0;
    uint64_t pairs = 0;
    for (uint64_t i = crew_rank(); i < middles; i += crew_size()) {
        uint64_t arc = root_to_middle(task, i);
        uint64_t cliques = table_count(&task->table, (uint32_t)(arc - task->first_arc)) / MARKED_UNIT;
        tails += work->shapes[SHAPE_TAILED_4_CLIQUE]
                     ? cliques * degree_of(task->graph, task->graph->neighbours[arc])
                     : 0;
        hats += cliques * apex_count(work, arc);
        pairs += cliques * cliques;
    }
    const arc_shape shapes[] = {SHAPE_TAILED_4_CLIQUE, SHAPE_HATTED_4_CLIQUE_SIDE,
                                SHAPE_5_CLIQUE_LESS_EDGE_INNER, SHAPE_WHEEL_SPOKE};
    const uint64_t amounts[] = {tails, hats, pairs, 2 * task->sum};
    for (unsigned i = 0; i < ARRAY_LENGTH(shapes); i++) {
        if (work->shapes[shapes[i]]) {
            crew_add_to(work->shapes[shapes[i]] + task->arc, amounts[i]);
        }
    }
}

enum { RIMS, HATTED_BASES, OUTER_EDGES, LINK_SUMS };

CREW_FUNCTION void sum_link_wedge(pass_task *task, list_item end)
{
    uint32_t count = table_count(&task->table, end.value);
    end.sums[RIMS] += count / MARKED_UNIT - 1;
    if (count & MARK) {
        end.sums[HATTED_BASES] += apex_count(task->work, task->first_arc + end.value);
        end.sums[OUTER_EDGES] += count / MARKED_UNIT;
    }
}

CREW_FUNCTION void add_link_wedges(const pass_task *task, uint64_t middle, const uint64_t *sums)
{
    uint64_t *const *shapes = task->work->shapes;
    uint64_t start_to_middle = head_to_apex(task->work, task->arc, middle);
    add_to_column(shapes[SHAPE_WHEEL_RIM], start_to_middle, sums[RIMS]);
    add_to_column(shapes[SHAPE_HATTED_4_CLIQUE_BASE], start_to_middle, sums[HATTED_BASES]);
    add_to_column(shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER], root_to_middle(task, middle), sums[OUTER_EDGES]);
}

CREW_FUNCTION void count_link_at(pass_task *task, uint64_t arc)
{
    const graphlet_work *work = task->work;
    uint32_t middles = apex_count(work, arc);
    task->arc = arc;
    task->sum = 0;
    start_at_root(task, task->graph->neighbours[twin_of(work, arc)], 0);
    for (uint64_t i = crew_rank(); i < middles; i += crew_size()) {
        table_add(&task->table, apexes_of(work, arc)[i], MARK);
    }
    crew_walk(task->team, task, middles, open_link_middle, count_link_end);
    crew_sync();
    add_cliques_on_triangles(task, middles);
    if (work->shapes[SHAPE_WHEEL_RIM] || work->shapes[SHAPE_HATTED_4_CLIQUE_BASE] ||
        work->shapes[SHAPE_5_CLIQUE_LESS_EDGE_OUTER]) {
        crew_walk_and_sum(task->team, task, middles, open_link_middle, sum_link_wedge, LINK_SUMS,
                          add_link_wedges);
    }
}
