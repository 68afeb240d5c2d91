// Filling pair tables: a warp takes a few edges u-v, and adds the neighbours of each v to the table of its u.
// Edges are claimed in order, so the tables being written at one time mostly stay in the L2 cache.
#include "pair_tables.cuh"

#include "binary_search.h"
#include "device_algorithms.cuh"
#include "list_spread.cuh"
#include "tasks.cuh"

namespace gmine
{
namespace
{

constexpr unsigned edges_per_task = 8;

__global__ void add_wedges(task_queue queue, graph_view graph, pair_tables tables, uint64_t first_edge,
                           uint64_t end_edge)
{
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t first = first_edge + task * edges_per_task;
        uint32_t owner = warp_segment_of(graph.offsets, graph.vertex_count, first);
        const uint32_t *ends = nullptr;
        uint32_t length = 0;
        if (lane_id() < min_u64(edges_per_task, end_edge - first)) {
            while (graph.offsets[owner + 1] <= first + lane_id()) {
                owner++;
            }
            uint32_t middle = graph.neighbours[first + lane_id()];
            ends = graph.neighbours + graph.offsets[middle];
            length = degree_of(&graph, middle);
        }
        list_spread lists(ends, length, 1);
        for (uint64_t position = 0; position < lists.total(); position += warp_size) {
            spread_item end = lists.item_at(position);
            pair_table table = pair_table_of(&tables, from_lane(owner, end.owner));
            if (end.exists) {
                pair_table_add(table, graph.vertex_count, end.value);
            }
        }
    });
}

void find_starts(cuda_graph &graph, uint64_t *starts)
{
    graph_view view = graph.view;
    buffer<uint32_t> sizes(graph.memory, view.vertex_count, residence::prefer_device);
    uint32_t *size_of = sizes.data();
    for_each_index(graph.device.stream, view.vertex_count,
                   [=] __device__(uint64_t owner) { size_of[owner] = pair_table_size(&view, owner); });
    exclusive_sums(graph.memory, size_of, view.vertex_count, starts);
}

} // namespace

device_pair_tables::device_pair_tables(cuda_graph &graph, uint64_t most_slots)
    : graph_(graph), starts_(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device),
      first_owner_(graph.memory, 1)
{
    uint32_t vertices = graph.facts.vertex_count;
    find_starts(graph, starts_.data());
    total_slots_ = starts_.read(vertices);
    slots_ = buffer<pair_slot>(graph.memory, min_u64(total_slots_, max_u64(most_slots, vertices)),
                               residence::prefer_device);
    view_ = {starts_.data(), slots_.data(), 0};
}

uint32_t device_pair_tables::fill_below(uint32_t end)
{
    cudaStream_t stream = graph_.device.stream;
    end_slot_ = starts_.read(end);
    uint64_t lowest_slot = end_slot_ - min_u64(end_slot_, slots_.size());
    const uint64_t *starts = starts_.data();
    uint32_t *found = first_owner_.data();
    for_each_index(stream, 1,
                   [=] __device__(uint64_t) { *found = lower_bound_u64(starts, end, lowest_slot); });
    uint32_t first = first_owner_.read(0);
    view_.first_slot = starts_.read(first);

    uint64_t first_edge = graph_.arrays.offsets.read(first);
    uint64_t end_edge = graph_.arrays.offsets.read(end);
    pair_slot *slots = slots_.data();
    for_each_index(stream, end_slot_ - view_.first_slot,
                   [=] __device__(uint64_t slot) { slots[slot] = empty_pair_slot(); });
    task_group group(graph_, "matching");
    group.launch(add_wedges, launch_shape::of<warp_size>(0), divide_up(end_edge - first_edge, edges_per_task),
                 graph_.view, view_, first_edge, end_edge);
    double done = 1 - static_cast<double>(end_slot_) / static_cast<double>(max_u64(total_slots_, 1));
    group.wait(done, done);
    return first;
}

} // namespace gmine
