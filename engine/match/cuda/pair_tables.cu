// Filling pair tables.
//
// Work split: a warp or a block builds a table, in shared memory if it fits, and then writes it out once. A
// larger one is built in place, where it stays in the cache. Only a dense one can have any number of wedges.
// For those, a warp takes a few edges u-v and adds the neighbours of each v to the table of its u, so that no
// hub is left to one block.
#include "engine/match/cuda/pair_tables.cuh"

#include "engine/runtime/cuda/size_classes.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/binary_search.h"
#include "prims/cuda/balance/list_spread.cuh"
#include "prims/cuda/balance/segment_walk.cuh"
#include "prims/cuda/device_algorithms.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

constexpr unsigned edges_per_task = 8;
constexpr unsigned largest_block = 1024;

constexpr unsigned shared_classes = 3;
constexpr unsigned in_place_class = shared_classes;
constexpr unsigned dense_class = in_place_class + 1;

struct table_classifier {
    pair_tables tables;
    uint32_t first_owner;
    uint32_t most_slots[dense_class];

    __device__ root_size operator()(uint32_t index) const
    {
        uint32_t size = pair_table_of(&tables, first_owner + index).size;
        return {size ? smallest_class(size, most_slots) : no_class};
    }
};

template <unsigned THREADS>
__device__ void clear_table(pair_table table)
{
    pair_slot empty = empty_pair_slot();
    for (uint32_t two = thread_group<THREADS>::thread(); two < table.size / 2; two += THREADS) {
        reinterpret_cast<uint4 *>(table.slots)[two] = {empty.vertex, empty.common, empty.vertex,
                                                       empty.common};
    }
}

template <unsigned THREADS>
__device__ __forceinline__ void fill_table(const csr_view &graph, uint32_t owner, pair_table table,
                                           segment_walk<THREADS> &walk)
{
    clear_table<THREADS>(table);
    uint32_t degree = degree_of(&graph, owner);
    for (uint32_t first = 0; first < degree; first += THREADS) {
        uint32_t index = first + thread_group<THREADS>::thread();
        uint32_t centre = index < degree ? graph.neighbours[graph.offsets[owner] + index] : 0;
        walk.run(graph.neighbours + graph.offsets[centre], index < degree ? degree_of(&graph, centre) : 0,
                 [&](uint32_t end, unsigned /*owner*/, const uint32_t * /*address*/) {
                     pair_table_add(table, graph.vertex_count, end);
                 });
    }
}

// With no shared bytes, it builds them in place.
template <unsigned THREADS>
__global__ void __launch_bounds__(thread_group<THREADS>::block_threads)
    fill_tables(task_queue queue, csr_view graph, pair_tables tables, uint32_t first_owner,
                const uint32_t *owners, unsigned shared_bytes)
{
    using group = thread_group<THREADS>;
    __shared__ segment_walk<THREADS> walks[group::per_block];
    auto *shared = reinterpret_cast<pair_slot *>(group::shared_words(shared_bytes));
    queue.for_each<THREADS>([&](uint64_t task) {
        uint32_t owner = first_owner + owners[task];
        pair_table table = pair_table_of(&tables, owner);
        if (THREADS < largest_block || shared_bytes) {
            fill_table(graph, owner, {shared, table.size}, walks[group::index_in_block()]);
            for (uint32_t two = group::thread(); two < table.size / 2; two += THREADS) {
                reinterpret_cast<uint4 *>(table.slots)[two] = reinterpret_cast<uint4 *>(shared)[two];
            }
        } else {
            fill_table(graph, owner, table, walks[0]);
        }
    });
}

// A task is one table.
__global__ void clear_dense_tables(task_queue queue, pair_tables tables, uint32_t first_owner,
                                   const uint32_t *owners)
{
    queue.for_each<largest_block>([&](uint64_t task) {
        clear_table<largest_block>(pair_table_of(&tables, first_owner + owners[task]));
    });
}

__global__ void fill_dense_tables(task_queue queue, csr_view graph, pair_tables tables, uint64_t first_edge,
                                  uint64_t end_edge, uint32_t most_other_slots)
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
            length = pair_table_of(&tables, owner).size > most_other_slots ? degree_of(&graph, centre) : 0;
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
    // A warp to each, since one thread would take long over a hub.
    for_each_index(
        graph.device.stream, uint64_t{warp_size} * view.vertex_count, [=] __device__(uint64_t index) {
            uint32_t owner = index / warp_size;
            count128 wedges = warp_sum(
                partition_has(owners, owner) ? wedges_of_owner(&view, owner, lane_id(), warp_size) : 0);
            if (lane_id() == 0) {
                size_of[owner] = slots_for_wedges(&view, wedges);
            }
        });
    exclusive_sums(graph.memory, size_of, view.vertex_count, starts);
}

} // namespace

device_pair_tables::device_pair_tables(cuda_graph &graph, partition owners, uint64_t most_slots)
    : graph_(graph), starts_(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device)
{
    uint32_t vertices = graph.facts.vertex_count;
    find_starts(graph, owners, starts_.data());
    total_slots_ = starts_.read(vertices);
    slots_ = buffer<pair_slot>(graph.memory,
                               min_u64(total_slots_, max_u64(most_slots, largest_pair_table(vertices))),
                               residence::prefer_device);
}

pair_tables device_pair_tables::fill(fitting_range owners, work_unit work)
{
    constexpr uint32_t owners_per_claim = 16;
    pair_tables tables{starts_.data(), slots_.data(), owners.first_item};
    const std::array filling{fill_tables<warp_size>, fill_tables<256>, fill_tables<largest_block>,
                             fill_tables<largest_block>};
    std::array shapes{shape_of<warp_size>(0, owners_per_claim), shape_of<256>(0), shape_of<largest_block>(0),
                      shape_of<largest_block>(0)};
    shapes[in_place_class].most_blocks = graph_.device.description.multiprocessors;
    table_classifier classifier{tables, owners.first, {}};
    uint32_t most_other_slots = graph_.facts.vertex_count - 1;
    for (unsigned index = 0; index < shared_classes; index++) {
        shapes[index].shared_bytes_per_group =
            shared_bytes_per_group(graph_.device, reinterpret_cast<const void *>(filling[index]),
                                   shapes[index], index ? 1024 : 1536);
        classifier.most_slots[index] = shapes[index].shared_bytes_per_group / sizeof(pair_slot);
        most_other_slots = max_u32(most_other_slots, classifier.most_slots[index]);
    }
    classifier.most_slots[in_place_class] = most_other_slots;
    size_classes classes(graph_.memory, owners.end - owners.first, {}, classifier);
    root_list dense = classes[dense_class];
    concurrent_kernels kernels(graph_.memory, "matching");
    if (dense.count) {
        uint64_t first_edge = graph_.arrays.offsets.read(owners.first);
        uint64_t end_edge = graph_.arrays.offsets.read(owners.end);
        kernels.launch(clear_dense_tables, shape_of<largest_block>(0), dense.count, tables, owners.first,
                       dense.roots);
        kernels.wait(work);
        kernels.launch(fill_dense_tables, shape_of<warp_size>(0),
                       divide_up(end_edge - first_edge, edges_per_task), graph_.view, tables, first_edge,
                       end_edge, most_other_slots);
    }
    for (unsigned index = dense_class; index--;) {
        kernels.launch(filling[index], shapes[index], classes[index].count, graph_.view, tables, owners.first,
                       classes[index].roots, shapes[index].shared_bytes_per_group);
    }
    kernels.wait(work);
    return tables;
}

} // namespace gmine
