/* What streamed cliques do with a range, or with a pair of them. A thread takes one edge out of a root. */
#pragma once

#include "engine/clique/cliques.h"
#include "engine/clique/streamed/triangle_walk.h"

BEGIN_C_LINKAGE

typedef enum {
    /* Joins, which take the triangles between the roots and the probed range. A GPU has faster kernels for
       them. */
    JOIN_AND_COUNT,
    JOIN_INTO_MATRICES,
    JOIN_ONTO_PROBED, /* Counts each triangle on its edge in the probed range. Ranks divide those edges. */

    SIZE_MATRICES, /* By root. */
    MAKE_SYMMETRIC,
    MAKE_UPPER,
    /* Of upper matrices: the triangles and 4-cliques at the roots. With edge counts, it also completes those
     * by the triangles at each edge's own root, and finds the edge sums. */
    SUM_MATRICES
} clique_step;

typedef struct {
    clique_step step;
    vertex_range roots, probed;
    partition owners;
    uint32_t *counts; /* By edge or by root. */
    const degree_run *degree_runs;
    uint32_t degree_run_count;
} clique_step_plan;

static inline bool is_join(const clique_step_plan *plan)
{
    return plan->step <= JOIN_ONTO_PROBED;
}

static inline uint64_t clique_step_items(const clique_step_plan *plan)
{
    return range_size(&plan->roots, plan->step == SIZE_MATRICES ? BY_VERTEX : BY_EDGE);
}

HOST_DEVICE void join_at_edge(const clique_step_plan *plan, uint64_t edge, count128 *sums)
{
    uint32_t middle = plan->roots.lists.out_neighbours[edge];
    if (!range_has(&plan->probed, middle) ||
        (plan->step == JOIN_ONTO_PROBED && !partition_has(plan->owners, middle))) {
        return;
    }
    triangle_walk walk = triangles_on(&plan->roots, &plan->probed, edge);
    if (plan->step != JOIN_ONTO_PROBED && !partition_has(plan->owners, walk.root)) {
        return;
    }
    while (next_triangle(&plan->roots, &plan->probed, &walk)) {
        uint64_t column = walk.to_high - walk.first_edge;
        if (plan->step == JOIN_INTO_MATRICES) {
            matrix_row_at(matrix_of(&plan->roots, walk.root), edge - walk.first_edge)[column / 32] |=
                1U << column % 32;
        } else if (plan->step == JOIN_ONTO_PROBED) {
            atomic_add_u32(plan->counts + walk.across, 1);
        } else {
            sums[FOUND_TRIANGLES]++;
        }
    }
}

/* Other threads add bits to the row meanwhile, but only below its own number. */
HOST_DEVICE void mirror_row(root_matrix matrix, uint32_t row)
{
    for (uint32_t x = row / 32; x < matrix.row_words; x++) {
        for (uint32_t left = SHARED_LOAD(matrix_row_at(matrix, row)[x]) & bits_above(row, x); left;
             left &= left - 1) {
            atomic_or_u32(matrix_row_at(matrix, 32 * x + lowest_one(left)) + row / 32, 1U << row % 32);
        }
    }
}

/* Returns the triangles in which the row's vertex is the middle corner. */
HOST_DEVICE uint32_t sum_row(root_matrix matrix, uint32_t row, count128 *sums)
{
    uint32_t triangles = 0;
    uint64_t cliques = 0;
    for (uint32_t x = row / 32; x < matrix.row_words; x++) {
        for (uint32_t left = matrix_row_at(matrix, row)[x]; left; left &= left - 1) {
            cliques += shared_bits(matrix, row, 32 * x + lowest_one(left), x);
            triangles++;
        }
    }
    sums[FOUND_TRIANGLES] += triangles;
    sums[FOUND_4_CLIQUES] += cliques;
    return triangles;
}

HOST_DEVICE void sum_edge(const clique_step_plan *plan, uint32_t root, uint64_t edge, uint32_t triangles,
                          count128 *sums)
{
    edge_sums found = {{0}};
    plan->counts[edge] += triangles;
    edge_sums_add(
        &found, degree_in_runs(plan->degree_runs, plan->degree_run_count, root),
        degree_in_runs(plan->degree_runs, plan->degree_run_count, plan->roots.lists.out_neighbours[edge]),
        plan->counts[edge]);
    for (unsigned sum = 0; sum < EDGE_SUM_COUNT; sum++) {
        sums[sum] += found.sums[sum];
    }
}

HOST_DEVICE void take_matrix_row(const clique_step_plan *plan, uint64_t edge, count128 *sums)
{
    uint32_t root = owner_in(&plan->roots, BY_EDGE, edge);
    if (!partition_has(plan->owners, root)) {
        return;
    }
    uint32_t row = (uint32_t)(edge - plan->roots.lists.out_offsets[root]);
    root_matrix matrix = matrix_of(&plan->roots, root);
    matrix.row_words = out_degree_of(&plan->roots.lists, root) < 2 ? 0 : matrix.row_words;
    if (plan->step == MAKE_SYMMETRIC) {
        mirror_row(matrix, row);
    } else if (plan->step == MAKE_UPPER) {
        for (uint32_t x = 0; x < min_u32(row / 32 + 1, matrix.row_words); x++) {
            matrix_row_at(matrix, row)[x] &= bits_above(row, x);
        }
    } else {
        uint32_t triangles = sum_row(matrix, row, sums);
        if (plan->counts) {
            for (uint32_t other = 0; other < row; other++) {
                triangles += matrix_row_at(matrix, other)[row / 32] >> row % 32 & 1U;
            }
            sum_edge(plan, root, edge, triangles, sums);
        }
    }
}

HOST_DEVICE void take_clique_step(const clique_step_plan *plan, uint64_t item, count128 *sums)
{
    if (plan->step == SIZE_MATRICES) {
        uint32_t root = (uint32_t)(plan->roots.first[BY_VERTEX] + item);
        plan->counts[item] = partition_has(plan->owners, root)
                                 ? (uint32_t)matrix_words_for(out_degree_of(&plan->roots.lists, root))
                                 : 0;
    } else if (plan->step <= JOIN_ONTO_PROBED) {
        join_at_edge(plan, plan->roots.first[BY_EDGE] + item, sums);
    } else {
        take_matrix_row(plan, plan->roots.first[BY_EDGE] + item, sums);
    }
}

/* Gives the sink SMALL_CLIQUE_COUNTS. */
DECLARE_OPERATOR(run_clique_step, clique_step_plan)

END_C_LINKAGE
