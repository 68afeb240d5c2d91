/* The triangles on one edge out of a root, between two ranges: the root's, and the *probed* one, which has
 * the list of the middle corner. One thread merges the two lists. */
#pragma once

#include "engine/graph/stream/vertex_range.h"

typedef struct {
    uint32_t root, middle;
    uint64_t first_edge;                 /* Of the root's. */
    uint64_t to_middle, to_high, across; /* The triangle's edges. */
    uint64_t end_of_root, end_of_middle;
} triangle_walk;

/* The middle corner must be in the probed range. */
HOST_DEVICE triangle_walk triangles_on(const vertex_range *roots, const vertex_range *probed, uint64_t edge)
{
    uint32_t root = owner_in(roots, BY_EDGE, edge);
    uint32_t middle = roots->lists.out_neighbours[edge];
    triangle_walk walk = {root,
                          middle,
                          roots->lists.out_offsets[root],
                          edge,
                          edge,
                          probed->lists.out_offsets[middle],
                          roots->lists.out_offsets[root + 1],
                          probed->lists.out_offsets[middle + 1]};
    return walk;
}

HOST_DEVICE bool next_triangle(const vertex_range *roots, const vertex_range *probed, triangle_walk *walk)
{
    for (walk->to_high++; walk->to_high < walk->end_of_root && walk->across < walk->end_of_middle;) {
        uint32_t own = roots->lists.out_neighbours[walk->to_high];
        uint32_t other = probed->lists.out_neighbours[walk->across];
        if (own == other) {
            return true;
        }
        walk->to_high += own < other;
        walk->across += other < own;
    }
    return false;
}

/* One root's, which must have one. */
typedef struct {
    uint32_t *words;
    uint32_t row_words;
} root_matrix;

HOST_DEVICE root_matrix matrix_of(const vertex_range *roots, uint32_t root)
{
    root_matrix matrix = {roots->matrices.words + roots->matrices.starts[root],
                          (out_degree_of(&roots->lists, root) + 31) / 32};
    return matrix;
}

HOST_DEVICE uint32_t *matrix_row_at(root_matrix matrix, uint64_t row)
{
    return matrix.words + row * matrix.row_words;
}

/* Those of one word of a row that lie above its own number. */
HOST_DEVICE uint32_t bits_above(uint32_t row, uint32_t word)
{
    return word > row / 32 ? UINT32_MAX : (word == row / 32) * (UINT32_MAX - 1) << row % 32;
}

/* The bits that two rows share, from one word on. */
HOST_DEVICE uint32_t shared_bits(root_matrix matrix, uint64_t first_row, uint64_t second_row,
                                 uint32_t first_word)
{
    uint32_t shared = 0;
    for (uint32_t x = first_word; x < matrix.row_words; x++) {
        shared += count_ones(matrix_row_at(matrix, first_row)[x] & matrix_row_at(matrix, second_row)[x]);
    }
    return shared;
}
