/* The steps in which one thread takes one item: a few arcs, an edge, or a count. */
#pragma once

#include "engine/graphlet/passes/arcs.h"
#include "prims/integers.h"

/* The lower end of an edge, and the arc that leads up from it. */
HOST_DEVICE uint64_t upward_arc(const csr_view *graph, uint64_t edge, uint32_t *tail)
{
    *tail = (uint32_t)segment_of(graph->out_offsets, graph->vertex_count, edge);
    return graph->offsets[*tail + 1] - (graph->out_offsets[*tail + 1] - edge);
}

HOST_DEVICE void find_reverse_arcs(const graphlet_columns *columns, uint64_t edge)
{
    const csr_view *graph = &columns->graph;
    uint32_t tail = 0;
    uint64_t arc = upward_arc(graph, edge, &tail);
    uint32_t head = graph->out_neighbours[edge];
    uint64_t start = graph->offsets[head];
    uint64_t position = lower_bound_in_list(graph->neighbours + start, in_degree_of(graph, head), tail);
    columns->reverse_positions[arc] = (uint32_t)position;
    columns->reverse_positions[start + position] = (uint32_t)(arc - graph->offsets[tail]);
}

HOST_DEVICE uint64_t *triangles_on_edge(const graphlet_columns *columns, uint64_t edge)
{
    uint32_t tail = 0;
    return columns->shapes[SHAPE_TRIANGLE] + upward_arc(&columns->graph, edge, &tail);
}

/* Gives both arcs of an edge the sum of what was counted on either. */
HOST_DEVICE void mirror_arc(const graphlet_columns *columns, uint64_t arc)
{
    uint64_t reverse = reverse_of(columns, arc);
    if (arc < reverse) {
        columns->mirrored[arc] = columns->mirrored[reverse] =
            columns->mirrored[arc] + columns->mirrored[reverse];
    }
}

/* Runs are cut wherever they fall, so that a hub costs a thread no more than any other vertex. */
HOST_DEVICE void sum_run_of_arcs(graphlet_step step, const graphlet_columns *columns, uint64_t run)
{
    const csr_view *graph = &columns->graph;
    const row_batch *rows = &columns->rows;
    uint64_t first = rows->first_arc + run * ARCS_PER_RUN;
    uint64_t run_end = min_u64(first + ARCS_PER_RUN, rows->end_arc);
    for (uint32_t tail = (uint32_t)segment_of(graph->offsets, graph->vertex_count, first); first < run_end;
         tail++) {
        uint64_t end = min_u64(run_end, graph->offsets[tail + 1]);
        bool has_row_alone = step == STEP_VERTEX_HOMS && end - first == degree_of(graph, tail);
        for (unsigned i = 0; i < columns->sum_count; i++) {
            count128 sum = 0;
            for (uint64_t arc = first; arc < end; arc++) {
                sum += product_at(columns, &columns->sums[i].first, tail, arc);
            }
            if (step == STEP_VERTEX_SUMS) {
                add_to_column(vertex_column(columns, columns->sums[i].column), tail, (uint64_t)sum);
            } else if (has_row_alone) {
                rows->homs[(uint64_t)(tail - rows->first) * columns->sum_count + i] = count_total_of(sum);
            } else {
                uint64_t row = step == STEP_GRAPH_HOMS ? run % rows->count : tail - rows->first;
                count_atomic_add(rows->homs + row * columns->sum_count + i, sum);
            }
        }
        first = end;
    }
}

HOST_DEVICE void find_edge_homs(const graphlet_columns *columns, uint64_t row)
{
    uint32_t tail = 0;
    uint64_t number = upward_arc(&columns->graph, columns->rows.first + row, &tail);
    full_arc arc = arc_from(columns, tail, number);
    for (unsigned i = 0; i < columns->sum_count; i++) {
        const column_product *hom = &columns->sums[i].first;
        count128 sum =
            product_at(columns, hom, arc.tail, arc.number) + product_at(columns, hom, arc.head, arc.reverse);
        columns->rows.homs[row * columns->sum_count + i] = count_total_of(sum);
    }
}

/* The mappings are no more than their own homomorphism count, so a sum modulo 2^128 is exact unless a
 * homomorphism count overflowed. */
HOST_DEVICE count128 solve_equation(orbit_equation equation, const weighted_hom *weighted_homs,
                                    const count_total *homs)
{
    count128 mappings = 0;
    for (uint32_t i = equation.first; i < equation.end; i++) {
        count128 hom = count_total_value(homs + weighted_homs[i].hom);
        if (count_overflowed(hom)) {
            return COUNT_OVERFLOW;
        }
        count128 weight = (count128)weighted_homs[i].weight;
        mappings += hom * weight;
    }
    return mappings >> 64 ? mappings / equation.symmetries : (uint64_t)mappings / equation.symmetries;
}

HOST_DEVICE void solve_count(const graphlet_columns *columns, uint64_t index)
{
    const row_batch *rows = &columns->rows;
    count128 count = solve_equation(rows->equations[index % rows->equation_count], rows->weighted_homs,
                                    rows->homs + index / rows->equation_count * columns->sum_count);
    rows->low_words[index] = (uint64_t)count;
    rows->high_words[index] = (uint64_t)(count >> 64);
    if (count >> 63) {
        atomic_or_u32(rows->has_wide_count, 1);
    }
}

HOST_DEVICE void take_step(graphlet_step step, const graphlet_columns *columns, uint64_t item)
{
    switch (step) {
    case STEP_REVERSE_ARCS:
        find_reverse_arcs(columns, item);
        break;
    case STEP_PACK_TRIANGLES:
        columns->edge_triangles[item] = (uint32_t)*triangles_on_edge(columns, item);
        break;
    case STEP_UNPACK_TRIANGLES:
        *triangles_on_edge(columns, item) = columns->edge_triangles[item];
        break;
    case STEP_MIRROR:
        mirror_arc(columns, item);
        break;
    case STEP_COUNT_COMMON:
        columns->common_to_list[item] = (uint32_t)columns->shapes[SHAPE_TRIANGLE][item];
        break;
    case STEP_EDGE_HOMS:
        find_edge_homs(columns, item);
        break;
    case STEP_SOLVE:
        solve_count(columns, item);
        break;
    default:
        sum_run_of_arcs(step, columns, item);
    }
}
