// The bit matrices of the roots' neighbourhoods, in device memory, where any warp can work on any part of
// one. If they do not all fit, they are made for one range of roots at a time.
#pragma once

#include <functional>

#include "engine/clique/cuda/lanes.cuh"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

__device__ inline uint32_t lower_row_words(const csr_view &graph, uint32_t root)
{
    return divide_up(in_degree_of(&graph, root), 32);
}

// Row by row, with no padding.
struct bit_rows {
    uint32_t *words;
    uint32_t size;

    __host__ __device__ static uint64_t words_for(uint32_t size)
    {
        return uint64_t{size} * ((size + 31) / 32);
    }
    __device__ uint32_t row_words() const { return (size + 31) / 32; }
    __device__ uint32_t *row(uint32_t index) const { return words + uint64_t{index} * row_words(); }
};

struct matrices_view {
    uint32_t first_root, end_root;
    const uint64_t *out_offsets;
    const uint64_t *starts; // By root, in words, as if all were stored.
    uint32_t *words;

    // Of size 0 for a root that has none in this range.
    __device__ bit_rows of(uint32_t root) const
    {
        if (root < first_root || root >= end_root || starts[root] == starts[root + 1]) {
            return {nullptr, 0};
        }
        uint32_t size = out_offsets[root + 1] - out_offsets[root];
        return {words + (starts[root] - starts[first_root]), size};
    }

    __device__ root_view view_of(const csr_view &graph, uint32_t root, row_counters counters) const
    {
        bit_rows matrix = of(root);
        return {
            root,     matrix.size, matrix.row_words(), graph.out_neighbours + out_offsets[root], matrix.words,
            counters, nullptr};
    }
};

enum class matrix_form {
    upper, // A row has only the bits above its own number.
    symmetric,
    with_lower_rows // Symmetric, and followed by the rows of mark_lower_neighbour().
};

// Calls visit(matrices, step of the work).
// Only the work's roots have a matrix, and of those only the ones with `least_size` out-neighbours.
// Streamed work brings its own, which the job has put in this form.
void for_each_matrix_range(cuda_graph &graph, work_unit work, uint32_t least_size, matrix_form form,
                           const std::function<void(const matrices_view &, work_unit)> &visit);

} // namespace gmine
