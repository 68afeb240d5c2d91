/* The steps in which one thread takes one item: a few arcs, an edge, or a count. */
#pragma once

#include "engine/graphlet/passes/arcs.h"
#include "prims/integers.h"

/* The lower end of an edge, and the arc that leads up from it. */
HOST_DEVICE uint64_t upward_arc(const graph_view *graph, uint64_t edge, uint32_t *tail)
{
    *tail = (uint32_t)segment_of(graph->upper_offsets, graph->vertex_count, edge);
    return graph->offsets[*tail + 1] - (graph->upper_offsets[*tail + 1] - edge);
}

HOST_DEVICE void find_twins(const graphlet_work *work, uint64_t edge)
{
    const graph_view *graph = &work->graph;
    uint32_t tail = 0;
    uint64_t arc = upward_arc(graph, edge, &tail);
    uint32_t head = graph->upper[edge];
    uint64_t start = graph->offsets[head];
    uint64_t position = lower_bound_in_list(graph->neighbours + start, lower_degree_of(graph, head), tail);
    work->twins[arc] = (uint32_t)position;
    work->twins[start + position] = (uint32_t)(arc - graph->offsets[tail]);
}

/* Gives both arcs of an edge the sum of what was counted on either. */
HOST_DEVICE void mirror_arc(const graphlet_work *work, uint64_t arc)
{
    uint64_t twin = twin_of(work, arc);
    if (arc < twin) {
        work->mirrored[arc] = work->mirrored[twin] = work->mirrored[arc] + work->mirrored[twin];
    }
}

/* Runs are cut wherever they fall, so that a hub costs a thread no more than any other vertex. */
HOST_DEVICE void sum_run_of_arcs(graphlet_step step, const graphlet_work *work, uint64_t run)
{
    const graph_view *graph = &work->graph;
    const row_batch *rows = &work->rows;
    uint64_t first = rows->first_arc + run * ARCS_PER_RUN;
    uint64_t run_end = min_u64(first + ARCS_PER_RUN, rows->end_arc);
    for (uint32_t tail = (uint32_t)segment_of(graph->offsets, graph->vertex_count, first); first < run_end;
         tail++) {
        uint64_t end = min_u64(run_end, graph->offsets[tail + 1]);
        for (unsigned i = 0; i < work->sum_count; i++) {
            count128 sum = 0;
            for (uint64_t arc = first; arc < end; arc++) {
                sum += product_at(work, &work->sums[i].first, tail, arc);
            }
            if (step == STEP_VERTEX_SUMS) {
                add_to_column(vertex_column(work, work->sums[i].column), tail, (uint64_t)sum);
            } else {
                uint64_t row = step == STEP_GRAPH_TERMS ? run % rows->count : tail - rows->first;
                count_atomic_add(rows->terms + row * work->sum_count + i, sum);
            }
        }
        first = end;
    }
}

HOST_DEVICE void find_edge_terms(const graphlet_work *work, uint64_t row)
{
    uint32_t tail = 0;
    uint64_t number = upward_arc(&work->graph, work->rows.first + row, &tail);
    full_arc arc = arc_from(work, tail, number);
    for (unsigned i = 0; i < work->sum_count; i++) {
        const product *term = &work->sums[i].first;
        count128 sum =
            product_at(work, term, arc.tail, arc.number) + product_at(work, term, arc.head, arc.twin);
        count_total total = {{(uint64_t)sum, (uint64_t)(sum >> 64), 0}};
        work->rows.terms[row * work->sum_count + i] = total;
    }
}

/* The mappings are no more than their own term, so a sum modulo 2^128 is exact unless a term overflowed. */
HOST_DEVICE count128 solve_equation(orbit_equation equation, const weighted_term *weighted_terms,
                                    const count_total *terms)
{
    count128 mappings = 0;
    for (uint32_t i = equation.first; i < equation.end; i++) {
        count128 term = count_total_value(terms + weighted_terms[i].term);
        if (count_overflowed(term)) {
            return COUNT_OVERFLOW;
        }
        count128 weight = (count128)weighted_terms[i].weight;
        mappings += term * weight;
    }
    return mappings >> 64 ? mappings / equation.symmetries : (uint64_t)mappings / equation.symmetries;
}

HOST_DEVICE void solve_count(const graphlet_work *work, uint64_t index)
{
    const row_batch *rows = &work->rows;
    count128 count = solve_equation(rows->equations[index % rows->equation_count], rows->weighted_terms,
                                    rows->terms + index / rows->equation_count * work->sum_count);
    rows->low_words[index] = (uint64_t)count;
    rows->high_words[index] = (uint64_t)(count >> 64);
    if (count >> 63) {
        atomic_or_u32(rows->has_wide_count, 1);
    }
}

HOST_DEVICE void take_step(graphlet_step step, const graphlet_work *work, uint64_t item)
{
    switch (step) {
    case STEP_TWINS:
        find_twins(work, item);
        break;
    case STEP_MIRROR:
        mirror_arc(work, item);
        break;
    case STEP_COUNT_APEXES:
        work->apexes_to_list[item] = (uint32_t)work->shapes[SHAPE_TRIANGLE][item];
        break;
    case STEP_EDGE_TERMS:
        find_edge_terms(work, item);
        break;
    case STEP_SOLVE:
        solve_count(work, item);
        break;
    default:
        sum_run_of_arcs(step, work, item);
    }
}
