// Counts the cliques of 5 or 6 vertices in a bit matrix of up to 128, on the tensor cores.
//
// Idea: a clique is its first edge, one or two inner vertices, and its last edge. The first edges are taken
// 256 at a time, and each vertex gets a bit for each of them that it extends. For given inner vertices, the
// first edges that a pair of later vertices completes are then an AND and a popcount. Those sums build up in
// registers over all inner vertices, and only then are the pairs that are not edges dropped.
//
// The matrix is moved to the end of its 128 places, because most cliques end among the last few vertices.
#pragma once

#include "engine/clique/cuda/masked_triangles.cuh"

namespace gmine
{

constexpr uint32_t narrow_size = 128;

// Lives in shared memory, one for each warp.
struct narrow_storage {
    static constexpr unsigned words = narrow_size / 32;
    static constexpr unsigned batch_size = 256;

    alignas(16) uint32_t rows[narrow_size][words];
    // By vertex, a bit for each first edge of the batch. Until a count starts, it may hold the matrix.
    alignas(16) uint32_t extended[narrow_size][batch_size / 32];
    uint32_t in_use[words]; // The vertices that extend any.
    uchar2 first_edges[batch_size + warp_size];
};

template <class Product>
class narrow_counter
{
    static constexpr unsigned words = narrow_storage::words;
    static constexpr unsigned batch_size = narrow_storage::batch_size;

public:
    __device__ narrow_counter(narrow_storage &storage, unsigned wanted) : storage_(storage), wanted_(wanted)
    {
    }

    // This lane's part of the cliques. Only every `parts`th batch is counted, from `part` on.
    __device__ uint64_t count(bit_rows matrix, uint32_t part, uint32_t parts) const
    {
        load(matrix);
        uint32_t first_word = words - matrix.row_words();
        uint32_t second = narrow_size - matrix.size + 1;
        uint32_t x = first_word;
        uint32_t waiting = 0;
        uint64_t cliques = 0;
        for (uint32_t batch = 0;; batch++) {
            // In the order of their second ends, so that a batch has no use for earlier vertices.
            while (waiting < batch_size && second + wanted_ - 2 < narrow_size) {
                waiting += gather(32 * x + lane_id(), second, waiting);
                x = 32 * x + 32 < second ? x + 1 : first_word;
                second += x == first_word;
            }
            __syncwarp();
            if (!waiting) {
                return cliques;
            }
            uint32_t taken = min_u32(waiting, batch_size);
            cliques += (batch & (parts - 1)) == part ? count_batch(taken) : 0;
            waiting -= taken;
            if (lane_id() < waiting) {
                storage_.first_edges[lane_id()] = storage_.first_edges[batch_size + lane_id()];
            }
            __syncwarp();
        }
    }

private:
    __device__ uint4 common_neighbours(uint32_t a, uint32_t b) const
    {
        uint4 of_a = *reinterpret_cast<const uint4 *>(storage_.rows[a]);
        uint4 of_b = *reinterpret_cast<const uint4 *>(storage_.rows[b]);
        return {of_a.x & of_b.x, of_a.y & of_b.y, of_a.z & of_b.z, of_a.w & of_b.w};
    }

    __device__ void load(bit_rows matrix) const
    {
        uint32_t first = narrow_size - matrix.size;
        uint32_t first_word = first / 32;
        for (uint32_t vertex = 32 * first_word + lane_id(); vertex < narrow_size; vertex += warp_size) {
            auto word = [&](uint32_t x) {
                return vertex >= first && x >= first_word ? matrix.row(vertex - first)[x - first_word] : 0;
            };
            uint4 row{word(0), word(1), word(2), word(3)};
            *reinterpret_cast<uint4 *>(storage_.rows[vertex]) = {
                row.x << first % 32, __funnelshift_l(row.x, row.y, first),
                __funnelshift_l(row.y, row.z, first), __funnelshift_l(row.z, row.w, first)};
        }
        __syncwarp();
    }

    // Adds the lanes' pairs that can begin a clique to the first edges, and returns their number.
    __device__ uint32_t gather(uint32_t first, uint32_t second, uint32_t place) const
    {
        uint4 common = common_neighbours(first, second);
        unsigned later = __popc(common.x) + __popc(common.y) + __popc(common.z) + __popc(common.w);
        bool useful = storage_.rows[first][second / 32] >> second % 32 & 1U && later + 2 >= wanted_;
        unsigned useful_lanes = __ballot_sync(all_lanes, useful);
        if (useful) {
            storage_.first_edges[place + __popc(useful_lanes & lanes_below())] = make_uchar2(first, second);
        }
        return __popc(useful_lanes);
    }

    __device__ void mark_extended(uint32_t edge_count, uint32_t first_word) const
    {
        thread_group<warp_size>::clear(storage_.extended[size_t{32} * first_word],
                                       sizeof storage_.extended / words * (words - first_word));
        __syncwarp();
        uint32_t in_use[words] = {};
        for (uint32_t first = 0; first < edge_count; first += warp_size) {
            uchar2 edge = storage_.first_edges[min_u32(first + lane_id(), edge_count - 1)];
            uint4 common = first + lane_id() < edge_count ? common_neighbours(edge.x, edge.y) : uint4{};
            const uint32_t set[words] = {common.x, common.y, common.z, common.w};
#pragma unroll
            for (unsigned x = 0; x < words; x++) {
                if (x >= first_word) {
                    in_use[x] |= union_of_lanes(set[x]);
                    storage_.extended[32 * x + lane_id()][first / 32] = transpose_bits(set[x]);
                }
            }
        }
        for (unsigned x = 0; x < words && lane_id() == 0; x++) {
            storage_.in_use[x] = in_use[x];
        }
        __syncwarp();
    }

    __device__ uint64_t count_batch(uint32_t edge_count) const
    {
        uint32_t first_word = (storage_.first_edges[0].y + 1) / 32;
        mark_extended(edge_count, first_word);
        uint64_t cliques = 0;
        for (uint32_t j = first_word; j < words; j++) {
            cliques += count_block<true>(first_word, j, j);
            for (uint32_t l = j + 1; l < words; l++) {
                cliques += count_block<false>(first_word, j, l);
            }
        }
        __syncwarp();
        return cliques;
    }

    // The two words of a vertex's first edges that this lane brings to a product.
    __device__ uint2 extended_by(uint32_t vertex) const
    {
        return reinterpret_cast<const uint2 *>(storage_.extended[vertex])[lane_id() % 4];
    }

    // Where a last edge may start and end, in words j and l.
    struct last_edges {
        uint32_t starts, ends;
    };

    // Calls visit(vertex, last_edges) with the whole warp, for the candidates that a last edge can follow.
    template <bool DIAGONAL, class Visit>
    __device__ void for_each_middle(const uint32_t *candidates, uint32_t x, uint32_t j, uint32_t l,
                                    last_edges last, Visit visit) const
    {
        for (; x <= j; x++) {
            uint32_t starts = last.starts & storage_.rows[32 * x + lane_id()][j];
            uint32_t ends = DIAGONAL ? starts : last.ends & storage_.rows[32 * x + lane_id()][l];
            uint32_t useful = __ballot_sync(all_lanes, DIAGONAL ? __popc(starts) > 1 : starts && ends);
            for (useful &= candidates[x]; useful;) {
                int lane = 31 - __clz(static_cast<int>(useful));
                useful ^= 1U << lane;
                uint32_t its_starts = __shfl_sync(all_lanes, starts, lane);
                visit(32 * x + lane,
                      last_edges{its_starts, DIAGONAL ? its_starts : __shfl_sync(all_lanes, ends, lane)});
            }
        }
    }

    // The cliques whose last edge runs from word j to word l.
    template <bool DIAGONAL>
    __device__ uint64_t count_block(uint32_t first_word, uint32_t j, uint32_t l) const
    {
        unsigned quad = lane_id() / 4;
        uint2 rows[4];
        uint2 columns[4];
#pragma unroll
        for (unsigned i = 0; i < 4; i++) {
            rows[i] = extended_by(32 * j + 8 * i + quad);
            columns[i] = extended_by(32 * l + 8 * i + quad);
        }
        int sums[2][4][4] = {};
        auto multiply = [&](uint2 edges, last_edges last) {
            auto row = [&](unsigned i) {
                uint32_t kept = spread_top_bit(last.starts << (7 - quad), i);
                return uint2{rows[i].x & edges.x & kept, rows[i].y & edges.y & kept};
            };
            auto column = [&](unsigned i) {
                uint32_t kept = spread_top_bit(last.ends << (7 - quad), i);
                return DIAGONAL ? row(i) : uint2{columns[i].x & kept, columns[i].y & kept};
            };
            Product::in_steps([&](auto add_shared_bits) {
#pragma unroll
                for (unsigned i = DIAGONAL ? 2 : 0; i < 4; i++) {
                    add_shared_bits(sums[1][i], row(2), row(3), column(i));
                }
                if (last.starts & 0xffffU) {
#pragma unroll
                    for (unsigned i = 0; i < 4; i++) {
                        add_shared_bits(sums[0][i], row(0), row(1), column(i));
                    }
                }
            });
        };
        const uint32_t *in_use = storage_.in_use;
        for_each_middle<DIAGONAL>(
            in_use, first_word, j, l, {in_use[j], in_use[l]}, [&](uint32_t third, last_edges last) {
                uint2 edges = extended_by(third);
                if (wanted_ == 5) {
                    multiply(edges, last);
                    return;
                }
                for_each_middle<DIAGONAL>(storage_.rows[third], third / 32, j, l, last,
                                          [&](uint32_t fourth, last_edges fewer) {
                                              uint2 more = extended_by(fourth);
                                              multiply({edges.x & more.x, edges.y & more.y}, fewer);
                                          });
            });
        return sum_over_edges(sums, [&](unsigned row) { return storage_.rows[32 * j + row][l]; });
    }

    narrow_storage &storage_;
    unsigned wanted_;
};

// Not inlined: it needs nearly all registers for itself. `parts` is a power of two.
template <class Product>
__device__ __noinline__ uint64_t count_narrow_cliques(narrow_storage *storage, bit_rows matrix,
                                                      unsigned wanted, uint32_t part, uint32_t parts)
{
    __builtin_assume(__isShared(storage));
    return narrow_counter<Product>(*storage, wanted).count(matrix, part, parts);
}

} // namespace gmine
