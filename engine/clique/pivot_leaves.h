/* The pivoting search where it keeps track of vertices: for counts by vertex, for rows, and for maximal
 * cliques.
 *
 * By vertex: a leaf adds one polynomial to each held vertex, another to each pivot, and a third to each
 * vertex of a pair. Most vertices stay what they are for many leaves, so the three are summed as they come,
 * and a vertex gets the difference between the sums at its going and at its coming.
 *
 * Maximal cliques take every pivot. A node is dropped if some other vertex is joined to all that it holds and
 * all its candidates; that is the excluded set of Bron and Kerbosch, found anew from the bit matrices.
 *
 * These searches never go too deep, since a held vertex takes one that it is not joined to out with it. */
#pragma once

#include "engine/clique/pivoting.h"
#include "engine/clique/root_view.h"

/* A node's sets. The last three are its kinds of vertex. */
enum { CANDIDATES, HELD, PIVOTS, PAIRED, NODE_SETS };
enum { VERTEX_KINDS = NODE_SETS - HELD };

typedef struct {
    const leaf_layout *layout;
    root_view view;
    const set_word *lower_rows;
    uint32_t lower_words;
    uint32_t set_words; /* From one of a node's sets to the next. */

    set_word *credited;     /* A node's sets, as they were at the last leaf. */
    count128 *running_sums; /* By kind of vertex, and then by column. Zero between tasks, as is that. */
} leaf_sink;

LANE_FUNCTION set_word word_of(const leaf_sink *sink, const set_word *sets, unsigned set, uint32_t x)
{
    return sets[(uint64_t)set * sink->set_words + x];
}

/* Whether any column of these rows has a bit for every vertex of the node. */
LANE_FUNCTION bool has_common_neighbour(const leaf_sink *sink, const set_word *sets, const set_word *rows,
                                        uint32_t row_words)
{
    for (uint32_t first = 0; first < row_words; first += LANES) {
        uint32_t column = first + own_lane();
        set_word common = column < row_words ? ~(set_word)0 : 0;
        /* Held vertices were the sparsest, and end most tests. */
        for (unsigned turn = 1; turn <= PIVOTS + 1 && common; turn++) {
            for (uint32_t x = 0; x < sink->view.words && common; x++) {
                for (set_word left = word_of(sink, sets, turn % (PIVOTS + 1), x); left && common;
                     left &= left - 1) {
                    common &= rows[(uint64_t)(SET_BITS * x + lowest_one(left)) * row_words + column];
                }
            }
        }
        if (lanes_any(common != 0)) {
            return true;
        }
    }
    return false;
}

LANE_FUNCTION node_fate tracked_fate_of(const leaf_sink *sink, const clique_node *node, const set_word *sets,
                                        remainder_size left)
{
    const leaf_layout *layout = sink->layout;
    if ((uint64_t)node->held + node->pivots + node->pairs + left.count < layout->min_size) {
        return NODE_TOO_SMALL;
    }
    if (layout->maximal) {
        bool is_dropped = node->held + node->pivots + (left.count != 0) > layout->max_size ||
                          has_common_neighbour(sink, sets, sink->view.rows, sink->view.words) ||
                          has_common_neighbour(sink, sets, sink->lower_rows, sink->lower_words);
        if (is_dropped) {
            return NODE_TOO_SMALL;
        }
    }
    bool is_leaf = removes_pairs(layout) ? left.edges < 3 || node->held + 2 >= layout->max_size
                                         : !left.count || node->held >= layout->max_size;
    return is_leaf ? NODE_IS_LEAF : NODE_BRANCHES;
}

/* Pairs beyond the table are multiplied out, as in record_leaf_summand(). `power` may have wrapped below 0.
 */
LANE_FUNCTION count128 coefficient_of(const leaf_layout *layout, uint32_t pivots, uint32_t pairs,
                                      uint32_t power)
{
    const polynomial_table *table = &layout->polynomials;
    if (power > pivots + pairs) {
        return 0;
    }
    uint32_t listed = min_u32(pairs, table->pair_limit - 1);
    uint32_t others = pairs - listed;
    const count128 *rows = table->coefficients + (uint64_t)listed * layout->pivot_limit * table->power_limit;
    count128 sum = rows[(uint64_t)(pivots + others) * table->power_limit + power];
    for (uint32_t j = 1; j <= min_u32(others, power); j++) {
        sum +=
            wrapping_product(table->modulus, table->coefficients[(uint64_t)others * table->power_limit + j],
                             rows[(uint64_t)(pivots + others - j) * table->power_limit + power - j]);
    }
    return others && table->modulus ? sum % table->modulus : sum;
}

/* The same, times 1 + count * x + edges * x^2. */
LANE_FUNCTION count128 leaf_coefficient(const leaf_layout *layout, uint32_t pivots, uint32_t pairs,
                                        remainder_size left, uint32_t power)
{
    count128 sum = coefficient_of(layout, pivots, pairs, power);
    if (left.count) {
        uint64_t modulus = layout->polynomials.modulus;
        sum += wrapping_product(modulus, left.count, coefficient_of(layout, pivots, pairs, power - 1)) +
               wrapping_product(modulus, left.edges, coefficient_of(layout, pivots, pairs, power - 2));
    }
    return sum;
}

/* The columns that the search counts run from this to its largest size, and each lane has its own. */
LANE_FUNCTION uint32_t first_own_column(const leaf_layout *layout)
{
    return layout->min_size - layout->first_column_size + own_lane();
}

LANE_FUNCTION void credit_running_sum(const leaf_sink *sink, unsigned kind, uint32_t member, bool is_coming)
{
    const leaf_layout *layout = sink->layout;
    const count128 *sums = sink->running_sums + (uint64_t)(kind - HELD) * sink->view.counters.columns;
    for (uint32_t column = first_own_column(layout); column + layout->first_column_size <= layout->max_size;
         column += LANES) {
        credit_member(&sink->view, member, column, is_coming ? 0 - sums[column] : sums[column]);
    }
}

/* With no sets, every vertex goes. */
LANE_FUNCTION void move_to_sets(const leaf_sink *sink, const set_word *sets)
{
    for (unsigned kind = HELD; kind < NODE_SETS; kind++) {
        for (uint32_t x = 0; x < sink->view.words; x++) {
            set_word now = sets ? word_of(sink, sets, kind, x) : 0;
            for (set_word left = now ^ word_of(sink, sink->credited, kind, x); left; left &= left - 1) {
                credit_running_sum(sink, kind, SET_BITS * x + lowest_one(left),
                                   (now & left & (0 - left)) != 0);
            }
        }
    }
    lanes_sync();
    for (unsigned kind = HELD; kind < NODE_SETS; kind++) {
        for (uint32_t x = own_lane(); x < sink->view.words; x += LANES) {
            sink->credited[(uint64_t)kind * sink->set_words + x] = sets ? word_of(sink, sets, kind, x) : 0;
        }
    }
    lanes_sync();
}

LANE_FUNCTION void credit_leaf(const leaf_sink *sink, const clique_node *node, const set_word *sets,
                               remainder_size left)
{
    const leaf_layout *layout = sink->layout;
    const root_view *view = &sink->view;
    uint32_t largest =
        min_u32(layout->max_size, node->held + node->pivots + node->pairs + min_u32(left.count, 2));
    uint64_t columns = view->counters.columns;
    move_to_sets(sink, sets);
    for (uint32_t column = first_own_column(layout); column + layout->first_column_size <= largest;
         column += LANES) {
        uint32_t power = column + layout->first_column_size - node->held;
        count128 *sums = sink->running_sums + column;
        if (power <= largest) {
            sums[0] += leaf_coefficient(layout, node->pivots, node->pairs, left, power);
            sums[columns] +=
                node->pivots ? leaf_coefficient(layout, node->pivots - 1, node->pairs, left, power - 1) : 0;
            sums[2 * columns] +=
                node->pairs ? leaf_coefficient(layout, node->pivots, node->pairs - 1, left, power - 1) : 0;
        }
    }
    for (uint32_t x = 0; x < view->words && left.count; x++) {
        for (set_word own = own_bits(sets[x]); own; own &= own - 1) {
            uint32_t member = SET_BITS * x + lowest_one(own);
            remainder_size beside = {members_shared(view, sets, row_of_member(view, member)), 0};
            for (uint32_t size = max_u32(layout->min_size, node->held + 1); size <= largest; size++) {
                credit_member(
                    view, member, size - layout->first_column_size,
                    leaf_coefficient(layout, node->pivots, node->pairs, beside, size - node->held - 1));
            }
        }
    }
}

/* At the end of a task that has credited leaves. */
LANE_FUNCTION void settle_credits(const leaf_sink *sink)
{
    uint32_t columns = sink->view.counters.columns;
    move_to_sets(sink, NULL);
    credit_running_sum(sink, HELD, sink->view.size, false);
    for (uint32_t column = first_own_column(sink->layout); column < columns; column += LANES) {
        for (uint64_t kind = 0; kind < VERTEX_KINDS; kind++) {
            sink->running_sums[kind * columns + column] = 0;
        }
    }
}

LANE_FUNCTION void credit_maximal_clique(const leaf_sink *sink, const clique_node *node, const set_word *sets)
{
    uint32_t column = node->held + node->pivots - sink->layout->first_column_size;
    credit_member(&sink->view, sink->view.size, column, !own_lane());
    for (uint32_t x = 0; x < sink->view.words; x++) {
        set_word clique = word_of(sink, sets, HELD, x) | word_of(sink, sets, PIVOTS, x);
        for (set_word own = own_bits(clique); own; own &= own - 1) {
            credit_member(&sink->view, SET_BITS * x + lowest_one(own), column, 1);
        }
    }
}

HOST_DEVICE uint32_t leaf_record_words(const clique_node *node)
{
    return LEAF_RECORD_HEADER + node->held + node->pivots;
}

LANE_FUNCTION void write_leaf_record(const leaf_sink *sink, const clique_node *node, const set_word *sets,
                                     uint32_t *record)
{
    if (!own_lane()) {
        record[0] = node->held + (sink->layout->maximal ? node->pivots : 0);
        record[1] = node->held + node->pivots - record[0];
        record[LEAF_RECORD_HEADER] = sink->view.root;
    }
    record += LEAF_RECORD_HEADER + 1;
    for (unsigned kind = HELD; kind <= PIVOTS; kind++) {
        for (uint32_t x = 0; x < sink->view.words; x++) {
            set_word word = word_of(sink, sets, kind, x);
            for (set_word own = own_bits(word); own; own &= own - 1) {
                record[count_ones(word & ((own & (0 - own)) - 1))] =
                    sink->view.members[SET_BITS * x + lowest_one(own)];
            }
            record += count_ones(word);
        }
    }
}
