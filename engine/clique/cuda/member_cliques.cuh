// Counts the 4-cliques at each member of a set of up to 64 vertices, on the tensor cores.
//
// Idea: each member has a bit for every edge among its neighbours. The bits that the two ends of an edge
// share are the 4-cliques on it, and a member's edges meet each of its cliques three times.
#pragma once

#include "engine/clique/cuda/masked_triangles.cuh"

namespace gmine
{

// The whole warp makes every call. The matrix is symmetric, with a Word for each vertex.
template <class Word, class Product>
class member_cliques
{
    static constexpr unsigned words = 8 * sizeof(Word) / warp_size;

public:
    __device__ member_cliques(const Word *rows, Word set)
        : rows_(reinterpret_cast<const uint32_t *>(rows)), set_(set)
    {
    }

    // Of the vertex that has this lane's bit in word j.
    __device__ uint32_t count_at(unsigned j) const
    {
        uint32_t corners = 0;
#pragma unroll 1
        for (unsigned l = 0; l < words && members_in(j); l++) {
            corners += members_in(l) ? count_on_edges(j, l) : 0;
        }
        return members_in(j) >> lane_id() & 1U ? corners / 3 : 0;
    }

private:
    __device__ uint32_t members_in(unsigned x) const
    {
        return static_cast<uint32_t>(uint64_t{set_} >> 32 * x);
    }

    __device__ uint32_t word_of(unsigned vertex, unsigned x) const
    {
        return rows_[vertex * words + x];
    }

    // The cliques on its edges into word l.
    __device__ uint32_t count_on_edges(unsigned j, unsigned l) const
    {
        unsigned quad = lane_id() / 4;
        int sums[2][4][4] = {};
#pragma unroll 1
        for (unsigned x = 0; x < words; x++) {
            uint32_t rows[4];
            uint32_t columns[4];
#pragma unroll
            for (unsigned i = 0; i < 4; i++) {
                rows[i] = word_of(32 * j + 8 * i + quad, x) & members_in(x);
                columns[i] = word_of(32 * l + 8 * i + quad, x);
            }
#pragma unroll 1
            for (unsigned first = 32 * x; first < 32 * words; first += 8) {
                if (members_in(x) && set_ >> first & 0xffU) {
                    add_edges_from(sums, rows, columns, first, j, l, x);
                }
            }
        }
        // Lane 4g + t keeps the sum of row 8t + g.
        uint32_t kept = 0;
#pragma unroll
        for (unsigned eighth = 0; eighth < 4; eighth++) {
            uint32_t sum = sum_in_row(sums, eighth, word_of(32 * j + 8 * eighth + quad, l) & members_in(l));
            sum += __shfl_xor_sync(all_lanes, sum, 1);
            sum += __shfl_xor_sync(all_lanes, sum, 2);
            kept = lane_id() % 4 == eighth ? sum : kept;
        }
        return __shfl_sync(all_lanes, kept, static_cast<int>(lane_id() % 8 * 4 + lane_id() / 8));
    }

    // One step of the product: the edges from the eight vertices at `first` down to word x.
    __device__ __forceinline__ void add_edges_from(int (&sums)[2][4][4], const uint32_t (&rows)[4],
                                                   const uint32_t (&columns)[4], unsigned first, unsigned j,
                                                   unsigned l, unsigned x) const
    {
        third_sets thirds{};
#pragma unroll
        for (unsigned half = 0; half < 2; half++) {
            unsigned higher = first + 2 * (lane_id() % 4) + half;
            thirds.words[half] = set_ >> higher & 1U ? word_of(higher, x) & low_bits(higher - 32 * x) : 0;
            thirds.rows[half] = word_of(higher, j);
            thirds.columns[half] = word_of(higher, l);
        }
        add_thirds<Product>(sums, rows, columns, thirds, false);
    }

    const uint32_t *rows_;
    Word set_;
};

} // namespace gmine
