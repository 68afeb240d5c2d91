// Finds the edges among a root's out-neighbours, its neighbourhood.
//
// Work split: a thread group has one root. The lists of the out-neighbours below the hubs are spread over the
// threads item by item, and each item is sought among the out-neighbours. Pairs of hubs are looked up in the
// hub bitmap, 32 rows by 32 columns to a warp, which reads far less than their long lists.
//
// Limits: CAPACITY, a power of two, bounds the out-neighbours. With a CAPACITY of 0 they stay in global
// memory and may be any number.
#pragma once

#include "engine/clique/cuda/probed_lists.cuh"
#include "prims/binary_search.h"
#include "prims/cuda/balance/segment_walk.cuh"

namespace gmine
{

// Lives in shared memory, one for each thread group.
template <unsigned THREADS, unsigned CAPACITY>
struct neighbourhood_storage {
    segment_walk<THREADS> walk;
    uint32_t out_neighbours[CAPACITY ? CAPACITY : 1];
};

template <unsigned THREADS, unsigned CAPACITY>
class neighbourhood
{
    using group = thread_group<THREADS>;

public:
    __device__ neighbourhood(const csr_view &graph, uint32_t root,
                             neighbourhood_storage<THREADS, CAPACITY> &storage)
        : first_edge_(graph.out_offsets[root]), size_(graph.out_offsets[root + 1] - first_edge_),
          list_(graph.out_neighbours + first_edge_), storage_(storage)
    {
    }

    __device__ uint32_t size() const { return size_; }
    __device__ uint64_t first_edge() const { return first_edge_; }

    // Calls visitor.on_edge(column, edge) for each edge, with its number in the graph if
    // Visitor::numbers_edges. Each also goes to just one of on_bit(row, column) and on_word(row, x, bits),
    // which gets a word once. Synchronises the group before the first call and after the last.
    template <class Visitor>
    __device__ void find_edges(const probed_lists &probed, Visitor &visitor)
    {
        const hub_bitmap &hubs = probed.hubs;
        if constexpr (CAPACITY != 0) {
            for (uint32_t i = group::thread(); i < CAPACITY; i += THREADS) {
                storage_.out_neighbours[i] = i < size_ ? list_[i] : UINT32_MAX;
            }
        }
        group::sync();
        uint32_t below_hubs =
            out_neighbour(size_ - 1) < hubs.first_vertex ? size_ : neighbours_below(hubs.first_vertex);
        if (below_hubs + 1 < size_) {
            look_up_hubs(hubs, below_hubs, visitor);
        }
        stream_lists(probed, min_u32(below_hubs, size_ - 1), visitor);
        group::sync();
    }

private:
    __device__ uint32_t out_neighbour(uint32_t index) const
    {
        return CAPACITY ? storage_.out_neighbours[index & (CAPACITY - 1)] : list_[index];
    }

    // At most the index of the last place, so that the result can be read.
    __device__ uint32_t neighbours_below(uint32_t vertex) const
    {
        if constexpr (CAPACITY == 0) {
            return lower_bound_in_list(list_, size_ - 1, vertex);
        } else {
            const uint32_t *place = storage_.out_neighbours;
#pragma unroll
            for (unsigned step = CAPACITY / 2; step; step /= 2) {
                place += place[step - 1] < vertex ? step : 0;
            }
            return place - storage_.out_neighbours;
        }
    }

    template <class Visitor>
    __device__ void stream_lists(const probed_lists &probed, uint32_t rows, Visitor &visitor)
    {
        for (uint32_t first = 0; first < rows; first += THREADS) {
            uint64_t start = 0;
            uint32_t length = 0;
            if (first + group::thread() < rows) {
                uint32_t vertex = out_neighbour(first + group::thread());
                if (probed.has(vertex)) {
                    start = probed.offsets[vertex];
                    length = probed.offsets[vertex + 1] - start;
                }
            }
            storage_.walk.run(probed.items + start, length,
                              [&](uint32_t item, uint32_t owner, const uint32_t *address) {
                                  uint32_t column = neighbours_below(item);
                                  if (out_neighbour(column) == item) {
                                      visitor.on_bit(first + owner, column);
                                      visitor.on_edge(column, address - probed.items);
                                  }
                              });
        }
    }

    template <class Visitor>
    __device__ void look_up_hubs(const hub_bitmap &hubs, uint32_t first_row, Visitor &visitor)
    {
        uint32_t first_word = first_row / 32;
        uint32_t turn = group::warp();
        for (uint32_t x = first_word; 32 * x < size_; x++) {
            for (; first_word + turn <= x; turn += group::warps) {
                uint32_t top = 32 * (first_word + turn);
                look_up_block(hubs, max_u32(top, first_row), min_u32(top + 32, size_ - 1), x, visitor);
            }
            turn -= x - first_word + 1;
        }
    }

    // Rows [first, end) lie in one aligned run of 32. A lane holds one column, and collects one row's word.
    template <class Visitor>
    __device__ void look_up_block(const hub_bitmap &hubs, uint32_t first, uint32_t end, uint32_t x,
                                  Visitor &visitor)
    {
        constexpr unsigned loads_in_flight = 4;
        uint32_t own_row = first / 32 * 32 + lane_id();
        bool has_row = own_row >= first && own_row < end;
        uint32_t own_origin = has_row ? triangle_row_origin(&hubs, out_neighbour(own_row)) : 0;
        uint32_t column = 32 * x + lane_id();
        uint32_t own_end = column < size_ ? min_u32(end, column) : 0;
        uint32_t hub_column = own_end > first ? out_neighbour(column) - hubs.first_vertex : 0;
        uint32_t bit = 1U << hub_column % 32;
        uint32_t own_word = 0;
        for (uint32_t row = first; row < end; row += loads_in_flight) {
            uint32_t places[loads_in_flight];
            uint32_t words[loads_in_flight];
            uint32_t edges[loads_in_flight] = {};
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                places[i] = __shfl_sync(all_lanes, own_origin, static_cast<int>(row + i)) + hub_column / 32;
                words[i] = row + i < own_end ? __ldg(hubs.bits + places[i]) : 0;
            }
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                if (Visitor::numbers_edges && words[i] & bit) {
                    edges[i] = __ldg(hubs.word_edges + places[i]);
                }
            }
#pragma unroll
            for (unsigned i = 0; i < loads_in_flight; i++) {
                unsigned hits = __ballot_sync(all_lanes, (words[i] & bit) != 0);
                own_word = own_row == row + i ? hits : own_word;
                if (words[i] & bit) {
                    visitor.on_edge(column, hubs.first_edge + (edges[i] + __popc(words[i] & (bit - 1))));
                }
            }
        }
        if (has_row) {
            visitor.on_word(own_row, x, own_word);
        }
    }

    uint64_t first_edge_;
    uint32_t size_;
    const uint32_t *list_;
    neighbourhood_storage<THREADS, CAPACITY> &storage_;
};

} // namespace gmine
