/* Counting cliques of all sizes by pivoting: what both back ends do at a node of the search.
 *
 * A node has vertices that all its cliques hold, and a set of candidates. A candidate joined to all others is
 * a pivot: each clique may take it or not, which multiplies the counts by size, as a polynomial, by 1 + x.
 * Two candidates that miss only each other are a pair, worth 1 + 2x. Both kinds are removed, and the node
 * then branches on holding or dropping the candidate with the fewest neighbours. On dense graphs this visits
 * about a twentieth of the nodes of the usual rule (Jain and Seshadhri, WSDM 2020), which branches on the
 * most. */
#pragma once

#include "prims/count128.h"
#include "prims/integers.h"

typedef struct {
    uint32_t held, pivots, pairs;
} clique_node;

/* Fewer pairs than this are multiplied out at each leaf. */
enum { PAIRS_PER_LAYER = 32 };

/* All but the first keep track of the vertices themselves; pivot_leaves.h has what they do with them. */
typedef enum { CLIQUE_TOTALS, CLIQUES_BY_VERTEX, CLIQUE_ROWS } pivot_goal;

/* A listing gives records: how many vertices a clique must hold, how many more it may, and then all of those.
 */
enum { LEAF_RECORD_HEADER = 2 };

/* The coefficient of x^j in (1 + x)^p (1 + 2x)^q, by q, then p, then j. They wrap, or are taken by a modulus.
 */
typedef struct {
    const count128 *coefficients;
    uint32_t pair_limit, power_limit;
    uint64_t modulus;
} polynomial_table;

/* Cell (g, h, p) of a histogram is the coefficient of (1 + 2x)^(g * PAIRS_PER_LAYER) * x^h * (1 + x)^p. A
 * search that would hold more than `depth` vertices, or outgrow the layers, says so and is run again with a
 * larger histogram. */
typedef struct {
    uint32_t min_size, max_size;
    uint32_t depth;
    uint32_t pivot_limit; /* Above every number of pivots. */

    pivot_goal goal;
    bool maximal;
    uint32_t first_column_size;   /* For counts by vertex. */
    polynomial_table polynomials; /* For those, unless they are of maximal cliques. */
} leaf_layout;

HOST_DEVICE bool tracks_vertices(const leaf_layout *layout)
{
    return layout->maximal || layout->goal != CLIQUE_TOTALS;
}

/* Both vertices of a pair would have to be told apart in a row, or in a test for a larger clique. */
HOST_DEVICE bool removes_pairs(const leaf_layout *layout)
{
    return !layout->maximal && layout->goal != CLIQUE_ROWS;
}

HOST_DEVICE uint32_t layer_limit(const leaf_layout *layout)
{
    return layout->depth / 16;
}

HOST_DEVICE uint32_t held_limit(const leaf_layout *layout)
{
    return layout->depth + PAIRS_PER_LAYER + 2;
}

HOST_DEVICE uint64_t leaf_cell(const leaf_layout *layout, uint32_t layer, uint32_t held, uint32_t pivots)
{
    return ((uint64_t)layer * layout->pivot_limit + pivots) * held_limit(layout) + held;
}

HOST_DEVICE uint64_t leaf_cell_count(const leaf_layout *layout)
{
    /* The totals of maximal cliques have a cell for each size. */
    return tracks_vertices(layout) ? layout->max_size + 1 : leaf_cell(layout, layer_limit(layout), 0, 0);
}

/* The candidates of a node, once its pivots and pairs are gone. */
typedef struct {
    uint32_t count;
    uint64_t edges;
} remainder_size;

/* `degrees` is the sum over all `count` candidates, before `pivots` and `pairs` are removed. */
HOST_DEVICE remainder_size remove_free_vertices(clique_node *node, uint32_t count, uint64_t degrees,
                                                uint32_t pivots, uint32_t pairs)
{
    uint64_t missing = ((uint64_t)count * (count - 1) - degrees) / 2 - pairs;
    remainder_size left = {count - pivots - 2 * pairs, 0};
    left.edges = (uint64_t)left.count * (left.count - 1) / 2 - missing;
    node->pivots += pivots;
    node->pairs += pairs;
    return left;
}

typedef enum { NODE_TOO_SMALL, NODE_TOO_DEEP, NODE_IS_LEAF, NODE_BRANCHES } node_fate;

/* At a leaf, no triangle of candidates exists or matters. */
HOST_DEVICE node_fate fate_of(const leaf_layout *layout, const clique_node *node, remainder_size left)
{
    if ((uint64_t)node->held + node->pivots + node->pairs + left.count < layout->min_size) {
        return NODE_TOO_SMALL;
    }
    bool is_leaf = left.edges < 3 || node->held + 2 >= layout->max_size;
    if (node->pairs / PAIRS_PER_LAYER >= layer_limit(layout) || (!is_leaf && node->held >= layout->depth)) {
        return NODE_TOO_DEEP;
    }
    return is_leaf ? NODE_IS_LEAF : NODE_BRANCHES;
}

/* A leaf is 1 + count * x + edges * x^2 times its node, and (1 + 2x)^m is the sum over j of C(m, j) * x^j *
 * (1 + x)^(m - j). Adds summand j, whose binomial is `ways`. */
HOST_DEVICE void record_leaf_summand(const leaf_layout *layout, count_total *cells, const clique_node *node,
                                     remainder_size left, uint32_t j, uint32_t ways)
{
    count_total *cell = cells + leaf_cell(layout, node->pairs / PAIRS_PER_LAYER, node->held + j,
                                          node->pivots + node->pairs % PAIRS_PER_LAYER - j);
    count_atomic_add(cell, ways);
    if (left.count) {
        count_atomic_add(cell + 1, (count128)ways * left.count);
        count_atomic_add(cell + 2, (count128)ways * left.edges);
    }
}
