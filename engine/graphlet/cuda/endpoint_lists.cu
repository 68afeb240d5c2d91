#include "engine/graphlet/cuda/endpoint_lists.cuh"

#include "engine/runtime/cuda/fitting_ranges.cuh"
#include "prims/atomics.h"
#include "prims/cuda/device_algorithms.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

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

// The most arcs in a range, or 0 where the lists are best read in place. A range is no larger than the part
// of the lists that the device holds anyway.
uint64_t range_capacity(const cuda_graph &graph)
{
    const graph_facts &facts = graph.facts;
    uint64_t available = graph.memory.largest_block(0.75);
    uint64_t for_offsets = device_memory::charge_for(8 * (uint64_t{facts.vertex_count} + 1));
    if (graph.memory.mode() != MEMORY_COMBINED || graph.memory.device_share() >= 1 ||
        available <= for_offsets) {
        return 0;
    }
    double arcs = 2 * static_cast<double>(facts.edge_count);
    // Ranges may fall short by a list, which must not leave a last one of a few arcs.
    uint64_t on_device = static_cast<uint64_t>(graph.memory.device_share() * arcs) + facts.max_degree;
    uint64_t capacity = min_u64(on_device, (available - for_offsets) / 4 / 4 * 3);
    bool pays = capacity > facts.max_degree &&
                arcs * arcs / static_cast<double>(capacity) < items_read_in_place(facts);
    return pays ? capacity : 0;
}

void copy_range(cuda_graph &graph, fitting_range range, buffer<uint64_t> &offsets, uint32_t *items)
{
    // The range's own lists name the lists that its vertices are in.
    offsets.fill_bytes(0);
    for_each_index(
        graph.device.stream, range.end_item - range.first_item,
        [centres = graph.view.neighbours + range.first_item,
         counts = offsets.data() + 1] __device__(uint64_t i) { atomic_add_u64(counts + centres[i], 1); });
    inclusive_sums(graph.memory, offsets.data(), offsets.size(), offsets.data());
    copy_values_in_range(graph.memory, graph.view.neighbours, 2 * graph.facts.edge_count, range.first,
                         range.end, items);
}

} // namespace

void for_each_endpoint_range(cuda_graph &graph, work_unit work,
                             const std::function<void(const endpoint_lists &, work_unit)> &visit)
{
    uint32_t vertices = graph.facts.vertex_count;
    uint64_t capacity = range_capacity(graph);
    if (!capacity) {
        visit({graph.view.offsets, graph.view.neighbours, 0, vertices}, work);
        return;
    }
    buffer<uint64_t> offsets(graph.memory, uint64_t{vertices} + 1);
    buffer<uint32_t> items(graph.memory, capacity);
    for_each_fitting_range(graph.memory, work, {graph.view.offsets, vertices, 2 * graph.facts.edge_count},
                           capacity, [&](fitting_range range, work_unit step) {
                               copy_range(graph, range, offsets, items.data());
                               visit({offsets.data(), items.data(), range.first, range.end}, step);
                           });
}

} // namespace gmine
