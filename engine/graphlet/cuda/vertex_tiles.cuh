// Cuts a range of vertices into tiles whose counters fit shared memory, and finds each tile's part of a list.
//
// A vertex ends no more wedges of one root than it has neighbours, so its counter is only as wide as its
// degree needs. Vertices of degree 1 close no cycle and are in no tile.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/graph/stream/endpoint_lists.h"

namespace gmine
{

struct vertex_tile {
    uint32_t first_vertex;
    uint32_t counter_bits;
    float endpoints_before; // The degrees of all earlier tiles, summed: endpoints fall roughly in proportion.
};

// One tile's part of one list.
struct list_cut {
    static constexpr uint32_t longest = (1U << 20) - 1;
    uint64_t length : 20;
    uint64_t start : 44;
};

struct tiles_view {
    endpoint_lists endpoints;
    const vertex_tile *tiles; // One more closes the last.
    uint32_t count;
    // Long lists have their cuts in a table, by tile and then by vertex. Short ones are searched.
    uint32_t first_cut_vertex, cut_lists;
    const list_cut *cuts;

    // The centre's endpoints in tiles [first, end).
    __device__ list_range endpoints_in(uint32_t centre, uint32_t first, uint32_t end) const
    {
        if (centre < first_cut_vertex) {
            list_range all = endpoints_of(&endpoints, centre);
            uint32_t skipped = lower_bound_in_list(all.list, all.length, tiles[first].first_vertex);
            return {all.list + skipped,
                    lower_bound_in_list(all.list + skipped, all.length - skipped, tiles[end].first_vertex)};
        }
        const list_cut *column = cuts + (centre - first_cut_vertex);
        list_cut cut = column[uint64_t{first} * cut_lists];
        uint64_t length = end == first + 1 ? cut.length : column[uint64_t{end} * cut_lists].start - cut.start;
        return {endpoints.items + cut.start, static_cast<uint32_t>(length)};
    }
};

class vertex_tiles
{
public:
    vertex_tiles(cuda_graph &graph, const endpoint_lists &range, uint32_t bytes_per_tile);

    // Worth its cost only if some root will go tile by tile.
    void tabulate_cuts(cuda_graph &graph);

    const tiles_view &view() const { return view_; }

private:
    buffer<vertex_tile> tiles_;
    buffer<list_cut> cuts_;
    tiles_view view_{};
};

} // namespace gmine
