#include "engine/graphlet/cuda/vertex_tiles.cuh"

#include "prims/cuda/for_each_index.cuh"
#include "prims/integers.h"

namespace gmine
{

vertex_tiles::vertex_tiles(cuda_graph &graph, const endpoint_lists &range, uint32_t bytes_per_tile)
{
    const graph_facts &facts = graph.facts;
    std::vector<vertex_tile> tiles;
    uint32_t vertex = max_u32(range.first_vertex, first_vertex_of_degree(&facts, 2));
    const degree_run *run = facts.degree_runs;
    uint64_t endpoints = 0;
    while (vertex < range.end_vertex) {
        // The narrowest counters that reach as far as any wider ones would.
        uint32_t end = vertex;
        uint32_t counter_bits = 0;
        for (uint32_t bits = 2; bits <= 32; bits *= 2) {
            uint32_t reach =
                min_u64(min_u32(range.end_vertex, first_vertex_of_degree(&facts, uint64_t{1} << bits)),
                        uint64_t{vertex} + min_u32(8 * bytes_per_tile / bits, list_cut::longest));
            counter_bits = reach > end ? bits : counter_bits;
            end = max_u32(end, reach);
        }
        tiles.push_back({vertex, counter_bits, static_cast<float>(endpoints)});
        while (vertex < end) {
            while (run[1].first <= vertex) {
                run++;
            }
            uint32_t stop = min_u32(end, run[1].first);
            endpoints += uint64_t{stop - vertex} * run->degree;
            vertex = stop;
        }
    }
    view_.count = tiles.size();
    tiles.push_back({range.end_vertex, 0, static_cast<float>(endpoints)});
    tiles_ = buffer<vertex_tile>(graph.memory, tiles.size(), residence::prefer_device);
    tiles_.copy_from(tiles.data(), tiles.size());
    view_.endpoints = range;
    view_.tiles = tiles_.data();
    view_.first_cut_vertex = facts.vertex_count;
}

void vertex_tiles::tabulate_cuts(cuda_graph &graph)
{
    constexpr uint64_t shortest_tabled_list = 16;
    uint64_t per_vertex = uint64_t{view_.count} + 1;
    uint32_t vertices = graph.facts.vertex_count;
    uint64_t long_lists =
        vertices - first_vertex_of_degree(&graph.facts, max_u64(shortest_tabled_list, 2 * per_vertex));
    uint64_t tabled = min_u64(long_lists, graph.memory.largest_block(0.75) / sizeof(list_cut) / per_vertex);
    cuts_ = buffer<list_cut>(graph.memory, tabled * per_vertex);
    for_each_index(graph.device.stream, cuts_.size(),
                   [searching = view_, first = vertices - tabled, cuts = cuts_.data(), tabled,
                    per_vertex] __device__(uint64_t i) {
                       // Neighbouring threads search the same list.
                       uint64_t row = i / per_vertex;
                       uint64_t tile = i % per_vertex;
                       list_range part =
                           searching.endpoints_in(first + row, tile, min_u64(tile + 1, searching.count));
                       cuts[tile * tabled + row] = {
                           part.length, static_cast<uint64_t>(part.list - searching.endpoints.items)};
                   });
    view_.first_cut_vertex = vertices - tabled;
    view_.cut_lists = tabled;
    view_.cuts = cuts_.data();
}

} // namespace gmine
