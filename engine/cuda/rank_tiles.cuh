// Cuts the ranks into tiles whose counters fit shared memory, and finds each tile's part of a list.
//
// A vertex ends no more wedges of one root than it has neighbours, so its counter is only as wide as its
// degree needs. Vertices of degree 1 close no cycle and are in no tile.
#pragma once

#include "binary_search.h"
#include "graph.cuh"

namespace gmine
{

struct rank_tile {
    uint32_t first_rank;
    uint32_t counter_bits;
    float ends_before; // The degrees of all earlier tiles, summed: wedge ends fall roughly in proportion.
};

struct tiles_view {
    const rank_tile *tiles; // One more closes the last.
    uint32_t count;
    // Long lists have their cuts in a table, by tile and then by vertex. Short ones are searched.
    uint32_t first_cut_rank;
    const uint32_t *cuts;

    // How many neighbours of the vertex come before the tile.
    __device__ uint32_t cut(const graph_view &graph, uint32_t vertex, uint32_t tile) const
    {
        if (vertex >= first_cut_rank) {
            return cuts[uint64_t{tile} * (graph.vertex_count - first_cut_rank) + (vertex - first_cut_rank)];
        }
        return lower_bound_in_list(graph.neighbours + graph.offsets[vertex], degree_of(&graph, vertex),
                                   tiles[tile].first_rank);
    }
};

class rank_tiles
{
public:
    rank_tiles(cuda_graph &graph, uint32_t bytes_per_tile);

    // Worth its cost only if some root will go tile by tile.
    void tabulate_cuts(cuda_graph &graph);

    const tiles_view &view() const { return view_; }

private:
    buffer<rank_tile> tiles_;
    buffer<uint32_t> cuts_;
    tiles_view view_{};
};

} // namespace gmine
