// Filling pair tables.
//
// Work split: a table that fits shared memory is built there by a warp or a block, and written out once. For
// the others, a warp takes a few edges u-v and adds the neighbours of each v to the table of its u in global
// memory, so that no hub is left to one block.
#include "engine/match/cuda/pair_tables.cuh"

#include "engine/runtime/cuda/tasks.cuh"
#include "prims/binary_search.h"
#include "prims/cuda/balance/list_spread.cuh"
#include "prims/cuda/balance/segment_walk.cuh"
#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{
namespace
{

constexpr unsigned edges_per_task = 8;

// The tables that one kernel fills have more than `above` slots, and at most `up_to`.
struct size_class {
    uint32_t above, up_to;

    __device__ bool holds(pair_table table) const { return table.size > above && table.size <= up_to; }
};

template <unsigned THREADS>
__global__ void __launch_bounds__(thread_group<THREADS>::block_threads)
    fill_small_tables(task_queue queue, csr_view graph, pair_tables tables, uint32_t first_owner,
                      size_class sizes, unsigned shared_bytes)
{
    using group = thread_group<THREADS>;
    __shared__ segment_walk<THREADS> walks[group::per_block];
    auto *slots = reinterpret_cast<pair_slot *>(group::shared_words(shared_bytes));
    queue.for_each<THREADS>([&](uint64_t task) {
        uint32_t owner = first_owner + task;
        pair_table table = pair_table_of(&tables, owner);
        if (!sizes.holds(table)) {
            return;
        }
        for (uint32_t slot = group::thread(); slot < table.size; slot += THREADS) {
            slots[slot] = empty_pair_slot();
        }
        uint32_t degree = degree_of(&graph, owner);
        for (uint32_t first = 0; first < degree; first += THREADS) {
            bool has_list = first + group::thread() < degree;
            uint32_t centre = has_list ? graph.neighbours[graph.offsets[owner] + first + group::thread()] : 0;
            walks[group::index_in_block()].run(
                graph.neighbours + graph.offsets[centre], has_list ? degree_of(&graph, centre) : 0,
                [&](uint32_t end, unsigned /*owner*/, const uint32_t * /*address*/) {
                    pair_table_add({slots, table.size}, graph.vertex_count, end);
                });
        }
        for (uint32_t slot = group::thread(); slot < table.size; slot += THREADS) {
            table.slots[slot] = slots[slot];
        }
    });
}

// Takes the sizes above `above` that fit with this many threads on a multiprocessor, and returns the largest.
template <unsigned THREADS>
uint32_t launch_small_tables(cuda_graph &graph, concurrent_kernels &kernels, const pair_tables &tables,
                             uint32_t first, uint32_t end, uint32_t above)
{
    constexpr unsigned resident_threads = THREADS == warp_size ? 1536 : 1024;
    constexpr uint32_t owners_per_claim = 16;
    auto kernel = fill_small_tables<THREADS>;
    unsigned bytes = shared_bytes_per_group(graph.device, reinterpret_cast<const void *>(kernel),
                                            launch_shape::of<THREADS>(0), resident_threads);
    size_class sizes{above, max_u32(above, bytes / sizeof(pair_slot))};
    kernels.launch(kernel, launch_shape::of<THREADS>(bytes, owners_per_claim), end - first, graph.view,
                   tables, first, sizes, bytes);
    return sizes.up_to;
}

__global__ void fill_large_tables(task_queue queue, csr_view graph, pair_tables tables, uint64_t first_edge,
                                  uint64_t end_edge, size_class sizes)
{
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t first = first_edge + task * edges_per_task;
        uint32_t owner = warp_segment_of(graph.offsets, graph.vertex_count, first);
        const uint32_t *endpoints = nullptr;
        uint32_t length = 0;
        if (lane_id() < min_u64(edges_per_task, end_edge - first)) {
            while (graph.offsets[owner + 1] <= first + lane_id()) {
                owner++;
            }
            uint32_t centre = graph.neighbours[first + lane_id()];
            endpoints = graph.neighbours + graph.offsets[centre];
            length = sizes.holds(pair_table_of(&tables, owner)) ? degree_of(&graph, centre) : 0;
        }
        list_spread lists(endpoints, length, 1);
        for (uint64_t position = 0; position < lists.total(); position += warp_size) {
            spread_item end = lists.item_at(position);
            pair_table table = pair_table_of(&tables, from_lane(owner, end.owner));
            if (end.exists) {
                pair_table_add(table, graph.vertex_count, end.value);
            }
        }
    });
}

void find_starts(cuda_graph &graph, partition owners, uint64_t *starts)
{
    csr_view view = graph.view;
    buffer<uint32_t> sizes(graph.memory, view.vertex_count, residence::prefer_device);
    uint32_t *size_of = sizes.data();
    for_each_index(graph.device.stream, view.vertex_count, [=] __device__(uint64_t owner) {
        size_of[owner] = partition_has(owners, owner) ? pair_table_size(&view, owner) : 0;
    });
    exclusive_sums(graph.memory, size_of, view.vertex_count, starts);
}

} // namespace

device_pair_tables::device_pair_tables(cuda_graph &graph, partition owners, uint64_t most_slots)
    : graph_(graph), starts_(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device),
      first_owner_(graph.memory, 1)
{
    uint32_t vertices = graph.facts.vertex_count;
    find_starts(graph, owners, starts_.data());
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
    concurrent_kernels kernels(graph_, "matching");
    uint32_t largest = launch_small_tables<warp_size>(graph_, kernels, view_, first, end, 0);
    largest = launch_small_tables<256>(graph_, kernels, view_, first, end, largest);
    largest = launch_small_tables<1024>(graph_, kernels, view_, first, end, largest);
    kernels.launch(fill_large_tables, launch_shape::of<warp_size>(0),
                   divide_up(end_edge - first_edge, edges_per_task), graph_.view, view_, first_edge, end_edge,
                   size_class{largest, UINT32_MAX});
    double done = 1 - static_cast<double>(end_slot_) / static_cast<double>(max_u64(total_slots_, 1));
    kernels.wait(done, done);
    return first;
}

} // namespace gmine
