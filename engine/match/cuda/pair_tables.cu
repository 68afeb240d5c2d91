// Filling pair tables.
//
// Work split: a table that fits shared memory is built there by a warp or a block, and written out once. For
// the others, a warp takes a few edges u-v and adds the neighbours of each v to the table of its u in global
// memory, so that no hub is left to one block.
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

constexpr unsigned large_class = 3;

struct table_classifier {
    pair_tables tables;
    uint32_t first_owner;
    uint32_t most_slots[large_class];

    __device__ root_size operator()(uint32_t index) const
    {
        uint32_t size = pair_table_of(&tables, first_owner + index).size;
        return {size ? smallest_class(size, most_slots) : no_class};
    }
};

template <unsigned THREADS>
__global__ void __launch_bounds__(thread_group<THREADS>::block_threads)
    fill_small_tables(task_queue queue, csr_view graph, pair_tables tables, uint32_t first_owner,
                      const uint32_t *owners, unsigned shared_bytes)
{
    using group = thread_group<THREADS>;
    __shared__ segment_walk<THREADS> walks[group::per_block];
    auto *slots = reinterpret_cast<pair_slot *>(group::shared_words(shared_bytes));
    queue.for_each<THREADS>([&](uint64_t task) {
        uint32_t owner = first_owner + owners[task];
        pair_table table = pair_table_of(&tables, owner);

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

__global__ void fill_large_tables(task_queue queue, csr_view graph, pair_tables tables, uint64_t first_edge,
                                  uint64_t end_edge, uint32_t most_small_slots)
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
            length = pair_table_of(&tables, owner).size > most_small_slots ? degree_of(&graph, centre) : 0;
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
    : graph_(graph), starts_(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device)
{
    uint32_t vertices = graph.facts.vertex_count;
    find_starts(graph, owners, starts_.data());
    total_slots_ = starts_.read(vertices);
    slots_ = buffer<pair_slot>(graph.memory, min_u64(total_slots_, max_u64(most_slots, vertices)),
                               residence::prefer_device);
}

pair_tables device_pair_tables::fill(fitting_range owners, work_unit work)
{
    constexpr uint32_t owners_per_claim = 16;
    pair_tables tables{starts_.data(), slots_.data(), owners.first_item};
    const std::array filling{fill_small_tables<warp_size>, fill_small_tables<256>, fill_small_tables<1024>};
    std::array shapes{shape_of<warp_size>(0, owners_per_claim), shape_of<256>(0), shape_of<1024>(0)};
    table_classifier classifier{tables, owners.first, {}};
    uint32_t most_small_slots = 0;
    for (unsigned index = 0; index < large_class; index++) {
        shapes[index].shared_bytes_per_group =
            shared_bytes_per_group(graph_.device, reinterpret_cast<const void *>(filling[index]),
                                   shapes[index], index ? 1024 : 1536);
        classifier.most_slots[index] = shapes[index].shared_bytes_per_group / sizeof(pair_slot);
        most_small_slots = max_u32(most_small_slots, classifier.most_slots[index]);
    }
    size_classes classes(graph_.memory, owners.end - owners.first, {}, classifier);
    uint64_t first_edge = graph_.arrays.offsets.read(owners.first);
    uint64_t end_edge = classes[large_class].count ? graph_.arrays.offsets.read(owners.end) : first_edge;
    if (classes[large_class].count) {
        for_each_index(
            graph_.device.stream, owners.end_item - owners.first_item,
            [slots = slots_.data()] __device__(uint64_t slot) { slots[slot] = empty_pair_slot(); });
    }
    concurrent_kernels kernels(graph_.memory, "matching");
    for (unsigned index = 0; index < large_class; index++) {
        kernels.launch(filling[index], shapes[index], classes[index].count, graph_.view, tables, owners.first,
                       classes[index].roots, shapes[index].shared_bytes_per_group);
    }
    kernels.launch(fill_large_tables, shape_of<warp_size>(0),
                   divide_up(end_edge - first_edge, edges_per_task), graph_.view, tables, first_edge,
                   end_edge, most_small_slots);
    kernels.wait(work);
    return tables;
}

} // namespace gmine
