// Counts the 4-cliques of a bit matrix, as the triangles inside each row's set of vertices, on the tensor
// cores.
//
// Idea: for an edge j-l, the third vertices within a set S are row j AND row l AND S, if S holds j and l.
// The product's inner dimension runs over eight sets at once, so the sums for a block of 32 by 32 pairs build
// up in registers over all sets, and only then are the pairs that are not edges dropped.
#pragma once

#include "engine/clique/cuda/root_matrices.cuh"
#include "prims/cuda/bit_products.cuh"
#include "prims/cuda/thread_group.cuh"

namespace gmine
{

// A whole word of the top bit of byte i.
__device__ inline uint32_t spread_top_bit(uint32_t bytes, unsigned i)
{
    uint32_t spread = 0;
    asm("prmt.b32 %0, %1, 0, %2;" : "=r"(spread) : "r"(bytes), "r"(0x8888U + 0x1111U * i));
    return spread;
}

// This lane's part of the sums for the edges of row 8 * eighth + lane / 4, among 32 by 32 pairs.
__device__ __forceinline__ uint32_t sum_in_row(const int (&sums)[2][4][4], unsigned eighth, uint32_t edges)
{
    edges >>= 2 * (lane_id() % 4);
    uint32_t sum = 0;
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        sum += edges & 1U << 8 * i ? sums[eighth / 2][i][size_t{eighth} % 2 * 2] : 0;
        sum += edges & 2U << 8 * i ? sums[eighth / 2][i][size_t{eighth} % 2 * 2 + 1] : 0;
    }
    return sum;
}

// The same for all rows. edges_of(row) has their bits.
template <class EdgesOf>
__device__ uint64_t sum_over_edges(const int (&sums)[2][4][4], EdgesOf edges_of)
{
    uint64_t total = 0;
#pragma unroll
    for (unsigned eighth = 0; eighth < 4; eighth++) {
        total += sum_in_row(sums, eighth, edges_of(8 * eighth + lane_id() / 4));
    }
    return total;
}

// A lane's two of the eight sets in a step: one word of their third vertices, and the rows and columns that
// they hold.
struct third_sets {
    uint32_t words[2], rows[2], columns[2];
};

// One step of the product. With `is_upper`, the tiles below the diagonal may be left out.
template <class Product>
__device__ __forceinline__ void add_thirds(int (&sums)[2][4][4], const uint32_t (&rows)[4],
                                           const uint32_t (&columns)[4], third_sets thirds, bool is_upper)
{
    auto holds = [](uint32_t vertices, unsigned i) {
        return spread_top_bit(vertices << (7 - lane_id() / 4), i);
    };
    uint2 left[4];
#pragma unroll
    for (unsigned i = 0; i < 4; i++) {
        left[i] = {rows[i] & thirds.words[0] & holds(thirds.rows[0], i),
                   rows[i] & thirds.words[1] & holds(thirds.rows[1], i)};
    }
    Product::in_steps([&](auto add_shared_bits) {
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            uint2 right{columns[i] & holds(thirds.columns[0], i), columns[i] & holds(thirds.columns[1], i)};
            add_shared_bits(sums[0][i], left[0], left[1], right);
            // A branch would have the rows unpacked again.
            if (i >= 2 || !is_upper || Product::unpacks) {
                add_shared_bits(sums[1][i], left[2], left[3], right);
            }
        }
    });
}

// Word x of the eight sets from `first` on, for the edges from word j to word l.
__device__ __forceinline__ third_sets eight_sets(const uint32_t *sets, uint32_t words, uint32_t first,
                                                 uint32_t set_count, uint32_t j, uint32_t l, uint32_t x)
{
    third_sets thirds{};
#pragma unroll
    for (unsigned half = 0; half < 2; half++) {
        uint32_t index = first + 2 * (lane_id() % 4) + half;
        const uint32_t *set = sets + size_t{min_u32(index, set_count - 1)} * words;
        thirds.words[half] = index < set_count ? set[x] : 0;
        thirds.rows[half] = set[j];
        thirds.columns[half] = set[l];
    }
    return thirds;
}

// A warp's count for the edges from word `j` to word `l` of the vertices. The sets are rows as wide as the
// matrix's, and few enough that a sum stays below 2^31.
template <class Product>
__device__ uint64_t triangles_in_block(bit_rows matrix, const uint32_t *sets, uint32_t set_count, uint32_t j,
                                       uint32_t l)
{
    uint32_t words = matrix.row_words();
    unsigned quad = lane_id() / 4;
    auto word_of = [&](uint32_t row, uint32_t x) { return row < matrix.size ? matrix.row(row)[x] : 0; };
    int sums[2][4][4] = {};
    for (uint32_t x = l; x < words; x++) {
        uint32_t rows[4];
        uint32_t columns[4];
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            rows[i] = word_of(32 * j + 8 * i + quad, x);
            columns[i] = word_of(32 * l + 8 * i + quad, x);
        }
        for (uint32_t first = 0; first < set_count; first += 8) {
            add_thirds<Product>(sums, rows, columns, eight_sets(sets, words, first, set_count, j, l, x),
                                j == l);
        }
    }
    return sum_over_edges(sums, [&](unsigned row) { return word_of(32 * j + row, l); });
}

// This lane's part of the 4-cliques. Only every `parts`th block is counted, from `part` on. Not inlined: it
// is large, and k-clique listing uses it in two places.
template <class Product>
__device__ __noinline__ uint64_t count_four_cliques(bit_rows matrix, uint32_t part, uint32_t parts)
{
    // Eight sums of this many sets still fit 32 bits, for any matrix that fits memory.
    constexpr uint32_t sets_at_once = 512;
    uint32_t words = matrix.row_words();
    uint64_t total = 0;
    for (uint32_t j = 0; j < words; j++) {
        // A row has no bits before its own number.
        uint32_t count = min_u32(matrix.size, 32 * j + 32);
        for (; j + part < words; part += parts) {
            for (uint32_t first = 0; first < count; first += sets_at_once) {
                total += triangles_in_block<Product>(matrix, matrix.row(first),
                                                     min_u32(sets_at_once, count - first), j, j + part);
            }
        }
        part -= words - j;
    }
    return total;
}

} // namespace gmine
