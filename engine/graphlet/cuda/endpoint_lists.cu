#include "engine/graphlet/cuda/endpoint_lists.cuh"

#include "prims/atomics.h"
#include "prims/cuda/compaction.cuh"

namespace gmine
{
namespace
{

struct band_start {
    uint32_t vertex;
    uint64_t arc;
};

// Bands of at most `capacity` arcs, which is no less than any degree. One more start closes the last.
std::vector<band_start> cut_into_bands(const graph_facts &facts, uint64_t capacity)
{
    std::vector<band_start> starts{{0, 0}};
    band_start next{0, 0};
    for (const degree_run *run = facts.degree_runs; next.vertex < facts.vertex_count;) {
        uint64_t room = capacity - (next.arc - starts.back().arc);
        uint64_t taken = min_u64(run[1].first - next.vertex, run->degree ? room / run->degree : UINT32_MAX);
        next = {static_cast<uint32_t>(next.vertex + taken), next.arc + taken * run->degree};
        if (next.vertex == run[1].first) {
            run++;
        } else {
            starts.push_back(next);
        }
    }
    starts.push_back(next);
    return starts;
}

// A list is read, about half of it, for each of its owner's higher neighbours.
double items_read_in_place(const graph_facts &facts)
{
    double items = 0;
    for (const degree_run *run = facts.degree_runs; run < facts.degree_runs + facts.degree_run_count; run++) {
        items += static_cast<double>(run[1].first - run->first) * run->degree *
                 min_u32(run->degree, facts.max_out_degree) / 2;
    }
    return items;
}

// The most arcs in a band, or 0 where the lists are best read in place. A band is no larger than the part of
// the lists that the device holds anyway.
uint64_t band_capacity(const cuda_graph &graph)
{
    const graph_facts &facts = graph.facts;
    uint64_t room = graph.memory.largest_block(0.75);
    uint64_t for_offsets = device_memory::charge_for(8 * (uint64_t{facts.vertex_count} + 1));
    if (graph.memory.mode() != MEMORY_COMBINED || graph.memory.device_share() >= 1 || room <= for_offsets) {
        return 0;
    }
    double arcs = 2 * static_cast<double>(facts.edge_count);
    // Bands may fall short by a list, which must not leave a last one of a few arcs.
    uint64_t share = static_cast<uint64_t>(graph.memory.device_share() * arcs) + facts.max_degree;
    uint64_t capacity = min_u64(share, (room - for_offsets) / 4 / 4 * 3);
    bool pays = capacity > facts.max_degree &&
                arcs * arcs / static_cast<double>(capacity) < items_read_in_place(facts);
    return pays ? capacity : 0;
}

struct is_in_band {
    uint32_t first_vertex, end_vertex;
    __device__ bool operator()(uint32_t vertex) const
    {
        return vertex >= first_vertex && vertex < end_vertex;
    }
};

void copy_band(cuda_graph &graph, band_start first, band_start end, buffer<uint64_t> &offsets,
               uint32_t *items)
{
    // The band's own lists name the lists that its vertices are in.
    offsets.fill_bytes(0);
    for_each_index(graph.device.stream, end.arc - first.arc,
                   [centres = graph.view.neighbours + first.arc, counts = offsets.data() + 1] __device__(
                       uint64_t i) { atomic_add_u64(counts + centres[i], 1); });
    inclusive_sums(graph.memory, offsets.data(), offsets.size(), offsets.data());
    copy_if(graph.memory, graph.view.neighbours, 2 * graph.facts.edge_count,
            is_in_band{first.vertex, end.vertex}, items);
}

} // namespace

void for_each_band_of_ends(cuda_graph &graph,
                           const std::function<void(const endpoint_lists &, double, double)> &visit)
{
    uint64_t capacity = band_capacity(graph);
    if (!capacity) {
        visit({graph.view.offsets, graph.view.neighbours, 0, graph.facts.vertex_count}, 0, 1);
        return;
    }
    buffer<uint64_t> offsets(graph.memory, uint64_t{graph.facts.vertex_count} + 1);
    buffer<uint32_t> items(graph.memory, capacity);
    std::vector<band_start> starts = cut_into_bands(graph.facts, capacity);
    auto part = [&](band_start start) {
        return static_cast<double>(start.arc) / static_cast<double>(starts.back().arc);
    };
    for (size_t range = 0; range + 1 < starts.size(); range++) {
        band_start first = starts[range];
        band_start end = starts[range + 1];
        copy_band(graph, first, end, offsets, items.data());
        visit({offsets.data(), items.data(), first.vertex, end.vertex}, part(first), part(end));
    }
}

} // namespace gmine
