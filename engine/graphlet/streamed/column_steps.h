/* The steps that fill and read the columns of a streamed formula. A thread takes one item.
 *
 * Columns that columns.h has by arc are by edge here, since an arc's reverse may lie in any range. One that
 * is the same both ways has one count, and any other has two: upwards, and then downwards. */
#pragma once

#include <assert.h>

#include "engine/clique/streamed/triangle_walk.h"
#include "engine/graphlet/columns.h"
#include "engine/graphlet/streamed/cells.h"

BEGIN_C_LINKAGE

/* The places of a range's columns. The second repeats a vertex column for the higher end of each edge, and
 * the last holds the part of each homomorphism count at a vertex that depends on its arcs. */
enum {
    MOST_EDGE_COLUMNS = 32,
    MOST_VERTEX_COLUMNS = 12,
    EDGE_COLUMNS = 0,
    HIGHER_END_COLUMNS = MOST_EDGE_COLUMNS,
    VERTEX_COLUMNS = HIGHER_END_COLUMNS + MOST_VERTEX_COLUMNS,
    ARC_SUM_COLUMNS = VERTEX_COLUMNS + MOST_VERTEX_COLUMNS,

    /* While there are no such sums yet. The first two are by arc, and the last by vertex. */
    FOLDED_ARCS = ARC_SUM_COLUMNS,
    ARC_TRIANGLES = FOLDED_ARCS + 1,
    LINK_SIZES = FOLDED_ARCS + 2
};

static_assert(ARC_SUM_COLUMNS + MAX_SUMS <= MAX_RANGE_COLUMNS, "every sum has a place");

typedef enum {
    /* By edge of the lower range, if its higher end is in the other. */
    CREDIT_4_CLIQUES, /* These two are from the roots' symmetric matrices. */
    CREDIT_5_CLIQUES,
    SUM_OVER_TRIANGLES,
    FOLD_ARCS, /* Adds a column by arc to one by edge. It also takes the edges that start in the other. */
    UNFOLD_TRIANGLES, /* The same the other way round, into ARC_TRIANGLES and LINK_SIZES. */
    COPY_HIGHER_ENDS,
    SUM_AT_ENDS,
    SUM_IN_GRAPH, /* The first sum only. */

    /* These have one range. */
    FIND_EDGE_HOMS,
    FIND_VERTEX_HOMS
} column_step;

typedef struct {
    column_step step;
    uint64_t first_item, item_count;
    vertex_range lower, higher;
    partition owners;
    bool is_narrow[MAX_RANGE_COLUMNS];
    unsigned sum_count;
    column_sum sums[MAX_SUMS]; /* A `column` is a place. For homomorphism counts it is read, not
                                            written. */
    count_total *homs;
} column_step_plan;

typedef struct {
    const vertex_range *range;       /* Of the lower end. */
    const vertex_range *with_higher; /* NULL if the edge has a copy of its higher end's columns. */
    uint64_t edge;
    uint32_t lower, higher;
} streamed_edge;

HOST_DEVICE cell_column column_in(const column_step_plan *plan, const vertex_range *range, unsigned place)
{
    cell_column column = {range->columns[place], plan->is_narrow[place]};
    return column;
}

HOST_DEVICE uint64_t factor_on(const column_step_plan *plan, const streamed_edge *edge, column_factor part,
                               bool upwards)
{
    const vertex_range *range = edge->range;
    switch (part.place) {
    case AT_EITHER_ARC:
        return cell_at(column_in(plan, range, EDGE_COLUMNS + part.column), edge->edge);
    case AT_ARC:
    case AT_REVERSE:
        return cell_at(column_in(plan, range, EDGE_COLUMNS + part.column),
                       2 * edge->edge + ((part.place == AT_ARC) != upwards));
    default:
        if ((part.place == AT_TAIL) == upwards) {
            return cell_at(column_in(plan, range, VERTEX_COLUMNS + part.column), edge->lower);
        }
        return edge->with_higher
                   ? cell_at(column_in(plan, edge->with_higher, VERTEX_COLUMNS + part.column), edge->higher)
                   : cell_at(column_in(plan, range, HIGHER_END_COLUMNS + part.column), edge->edge);
    }
}

HOST_DEVICE count128 product_on(const column_step_plan *plan, const streamed_edge *edge,
                                const column_product *hom, bool upwards)
{
    count128 value = 1;
    for (unsigned i = 0; i < hom->count; i++) {
        value *= factor_on(plan, edge, hom->factors[i], upwards);
    }
    return value;
}

/* Each is met from both its ends. */
HOST_DEVICE uint64_t arcs_among_common(root_matrix matrix, uint64_t first_row, uint64_t second_row)
{
    const uint32_t *first = matrix_row_at(matrix, first_row);
    const uint32_t *second = matrix_row_at(matrix, second_row);
    uint64_t edges = 0;
    for (uint32_t word = 0; word < matrix.row_words; word++) {
        for (uint32_t left = first[word] & second[word]; left; left &= left - 1) {
            const uint32_t *third = matrix_row_at(matrix, 32 * word + lowest_one(left));
            edges += count_ones(left & third[word]);
            for (uint32_t x = word + 1; x < matrix.row_words; x++) {
                edges += count_ones(first[x] & second[x] & third[x]);
            }
        }
    }
    return 2 * edges;
}

/* As add_cliques() of passes/cliques.h. */
HOST_DEVICE void credit_cliques(const column_step_plan *plan, triangle_walk walk)
{
    unsigned column = plan->sums[0].column;
    unsigned further_vertices = plan->step == CREDIT_4_CLIQUES ? 2 : 3;
    uint64_t on_first_edge = 0;
    while (next_triangle(&plan->lower, &plan->higher, &walk)) {
        root_matrix matrix = matrix_of(&plan->lower, walk.root);
        uint64_t middle = walk.to_middle - walk.first_edge;
        uint64_t high = walk.to_high - walk.first_edge;
        uint64_t mappings = further_vertices == 2 ? shared_bits(matrix, middle, high, 0)
                                                  : arcs_among_common(matrix, middle, high);
        on_first_edge += mappings;
        add_to_cell(column_in(plan, &plan->lower, column), walk.to_high, mappings);
        add_to_cell(column_in(plan, &plan->higher, column), walk.across, further_vertices * mappings);
    }
    add_to_cell(column_in(plan, &plan->lower, column), walk.to_middle, on_first_edge);
}

/* Each end of the edge sees the third corner along another edge, upwards or not. */
HOST_DEVICE void sum_on_edge(const column_step_plan *plan, const streamed_edge *edge,
                             const streamed_edge *from_lower, bool lower_upwards,
                             const streamed_edge *from_higher, bool higher_upwards)
{
    for (const column_sum *sum = plan->sums; sum < plan->sums + plan->sum_count; sum++) {
        add_to_cell(column_in(plan, edge->range, sum->column), 2 * edge->edge,
                    (uint64_t)product_on(plan, from_lower, &sum->first, lower_upwards) *
                        (uint64_t)product_on(plan, from_higher, &sum->second, higher_upwards));
        add_to_cell(column_in(plan, edge->range, sum->column), 2 * edge->edge + 1,
                    (uint64_t)product_on(plan, from_higher, &sum->first, higher_upwards) *
                        (uint64_t)product_on(plan, from_lower, &sum->second, lower_upwards));
    }
}

HOST_DEVICE void sum_over_triangles(const column_step_plan *plan, triangle_walk walk)
{
    while (next_triangle(&plan->lower, &plan->higher, &walk)) {
        streamed_edge to_middle = {&plan->lower, NULL, walk.to_middle, walk.root, 0};
        streamed_edge to_high = {&plan->lower, NULL, walk.to_high, walk.root, 0};
        streamed_edge across = {&plan->higher, NULL, walk.across, walk.middle, 0};
        sum_on_edge(plan, &to_middle, &to_high, true, &across, true);
        sum_on_edge(plan, &to_high, &to_middle, true, &across, false);
        sum_on_edge(plan, &across, &to_middle, false, &to_high, false);
    }
}

HOST_DEVICE void fold_arc(const column_step_plan *plan, uint64_t edge, uint32_t tail, uint64_t arc)
{
    cell_column edges = column_in(plan, &plan->lower, plan->sums[0].column);
    if (!partition_has(plan->owners, tail)) {
        return;
    }
    if (plan->step == FOLD_ARCS) {
        add_to_cell(edges, edge, cell_at(column_in(plan, &plan->higher, FOLDED_ARCS), arc));
    } else {
        add_to_cell(column_in(plan, &plan->higher, ARC_TRIANGLES), arc, cell_at(edges, edge));
        add_to_cell(column_in(plan, &plan->higher, LINK_SIZES), tail, cell_at(edges, edge));
    }
}

HOST_DEVICE void fold_arcs(const column_step_plan *plan, uint64_t edge)
{
    const csr_view *lists = &plan->higher.lists;
    uint32_t higher = plan->lower.lists.out_neighbours[edge];
    bool has_upward_arc = edge - plan->higher.first[BY_EDGE] < range_size(&plan->higher, BY_EDGE);
    if (!has_upward_arc && !range_has(&plan->higher, higher)) {
        return;
    }
    uint32_t lower = owner_in(&plan->lower, BY_EDGE, edge);
    if (has_upward_arc) {
        fold_arc(plan, edge, lower,
                 lists->offsets[lower + 1] - (plan->lower.lists.out_offsets[lower + 1] - edge));
    }
    if (range_has(&plan->higher, higher)) {
        uint64_t start = lists->offsets[higher];
        fold_arc(plan, edge, higher,
                 start + lower_bound_in_list(lists->neighbours + start, degree_of(lists, higher), lower));
    }
}

HOST_DEVICE void take_edge_between(const column_step_plan *plan, const streamed_edge *edge, count128 *total)
{
    const column_sum *end = plan->sums + plan->sum_count;
    if (plan->step == SUM_IN_GRAPH) {
        *total = count_add(*total, product_on(plan, edge, &plan->sums[0].first, true) +
                                       product_on(plan, edge, &plan->sums[0].first, false));
    }
    for (const column_sum *sum = plan->sums; plan->step == COPY_HIGHER_ENDS && sum < end; sum++) {
        add_to_cell(column_in(plan, edge->range, sum->column), edge->edge,
                    (uint64_t)product_on(plan, edge, &sum->first, true));
    }
    for (const column_sum *sum = plan->sums; plan->step == SUM_AT_ENDS && sum < end; sum++) {
        add_to_cell(column_in(plan, &plan->lower, sum->column), edge->lower,
                    (uint64_t)product_on(plan, edge, &sum->first, true));
        add_to_cell(column_in(plan, &plan->higher, sum->column), edge->higher,
                    (uint64_t)product_on(plan, edge, &sum->first, false));
    }
}

HOST_DEVICE void find_streamed_homs(const column_step_plan *plan, uint64_t row)
{
    uint64_t item = plan->first_item + row;
    bool is_edge = plan->step == FIND_EDGE_HOMS;
    streamed_edge edge = {&plan->lower, NULL, item,
                          is_edge ? owner_in(&plan->lower, BY_EDGE, item) : (uint32_t)item, 0};
    for (unsigned i = 0; i < plan->sum_count; i++) {
        const column_sum *sum = &plan->sums[i];
        count128 hom = product_on(plan, &edge, &sum->first, true);
        hom = is_edge ? hom + product_on(plan, &edge, &sum->first, false)
                      : hom * cell_at(column_in(plan, &plan->lower, sum->column), item);
        count_total total = {{(uint64_t)hom, (uint64_t)(hom >> 64), 0}};
        plan->homs[row * plan->sum_count + i] = total;
    }
}

HOST_DEVICE void take_column_step(const column_step_plan *plan, uint64_t item, count128 *total)
{
    const vertex_range *range = &plan->lower;
    uint64_t number = plan->first_item + item;
    if (plan->step >= FIND_EDGE_HOMS) {
        find_streamed_homs(plan, item);
        return;
    }
    if (plan->step == FOLD_ARCS || plan->step == UNFOLD_TRIANGLES) {
        fold_arcs(plan, number);
        return;
    }
    uint32_t higher = range->lists.out_neighbours[number];
    if (!range_has(&plan->higher, higher)) {
        return;
    }
    if (plan->step <= SUM_OVER_TRIANGLES) {
        triangle_walk walk = triangles_on(range, &plan->higher, number);
        if (partition_has(plan->owners, walk.root)) {
            plan->step == SUM_OVER_TRIANGLES ? sum_over_triangles(plan, walk) : credit_cliques(plan, walk);
        }
    } else if (partition_has(plan->owners, higher)) {
        streamed_edge edge = {range, &plan->higher, number, owner_in(range, BY_EDGE, number), higher};
        take_edge_between(plan, &edge, total);
    }
}

/* One count. */
DECLARE_OPERATOR(run_column_step, column_step_plan)

END_C_LINKAGE
