// 4-cycles, each found once from its highest vertex.
//
// Idea: for a root u, count the wedges u-v-w that stay below u by their end w. Each wedge closes a cycle with
// every earlier one that has the same end.
//
// Work split: a team has one root, and a hash table that its wedges are known to fit. A root with more wedges
// takes the ends a range of tiles at a time: hashed while they fit, and one counter to a rank where a single
// tile has too many. The very largest roots make a task of every tile.
#include "cycle_operators.h"
#include "rank_tiles.cuh"
#include "root_classes.cuh"
#include "segment_walk.cuh"
#include "shared_counters.cuh"
#include "tasks.cuh"

namespace gmine
{
namespace
{

constexpr unsigned resident_threads = 1536;
constexpr unsigned tiled_threads = 768;
constexpr unsigned hashed_classes = 4;
constexpr uint8_t ranged_class = hashed_classes;
constexpr uint8_t split_class = hashed_classes + 1;

struct wedge_classifier {
    graph_view graph;
    uint32_t capacities[hashed_classes];
    uint64_t most_for_one_task;

    __device__ uint8_t operator()(uint32_t root) const
    {
        uint32_t middles = lower_degree_of(&graph, root);
        if (middles < 2) {
            return no_class;
        }
        // No middle has a higher degree than the root.
        if (uint64_t{middles} * degree_of(&graph, root) <= capacities[0]) {
            return 0;
        }
        // A sample can only choose between the two classes that take any root.
        constexpr uint32_t samples = 16;
        const uint32_t *list = graph.neighbours + graph.offsets[root];
        uint32_t largest = capacities[hashed_classes - 1];
        if (middles > 4 * samples) {
            uint64_t estimate =
                sum_degrees(list + middles / samples / 2, samples, middles / samples) * middles / samples;
            if (estimate > largest) {
                return estimate > most_for_one_task ? split_class : ranged_class;
            }
        }
        uint64_t wedges = sum_degrees(list, middles, 1) - middles;
        uint8_t smallest = wedges > most_for_one_task ? split_class : ranged_class;
#pragma unroll
        for (int index = hashed_classes - 1; index >= 0; index--) {
            smallest = wedges <= capacities[index] ? index : smallest;
        }
        return smallest;
    }

    __device__ uint64_t sum_degrees(const uint32_t *list, uint32_t count, uint64_t stride) const
    {
        uint64_t sum = 0;
#pragma unroll 4
        for (uint32_t i = 0; i < count; i++) {
            sum += degree_of(&graph, list[i * stride]);
        }
        return sum;
    }
};

template <unsigned THREADS>
__global__ void __launch_bounds__(team<THREADS>::block_threads,
                                  resident_threads / team<THREADS>::block_threads)
    count_hashed_cycles(task_queue queue, const uint32_t *roots, graph_view graph, uint32_t table_bytes,
                        count_total *total)
{
    using team_type = team<THREADS>;
    __shared__ segment_walk<THREADS> walks[team_type::per_block];
    uint32_t *memory = team_type::shared_words(table_bytes);
    partial_count cycles;
    queue.for_each<THREADS>([&](uint64_t task) {
        uint32_t root = roots[task];
        const uint32_t *middles = graph.neighbours + graph.offsets[root];
        uint32_t middle_count = lower_degree_of(&graph, root);
        hashed_counters ends(memory, table_bytes, uint64_t{middle_count} * degree_of(&graph, root));
        team_type::clear(memory, ends.bytes());
        uint32_t closed = 0; // Below capacity^2 / 2.
        for (uint32_t first = 0; first < middle_count; first += THREADS) {
            uint64_t start = 0;
            uint32_t length = 0;
            if (first + team_type::rank() < middle_count) {
                uint32_t middle = middles[first + team_type::rank()];
                start = graph.offsets[middle];
                length = graph.offsets[middle + 1] - start - 1; // The last neighbour is not below the root.
            }
            walks[team_type::index_in_block()].run(
                graph.neighbours + start, length,
                [&](uint32_t end, uint32_t /*owner*/, const uint32_t * /*address*/) {
                    closed += end < root ? ends.add(end) : 0;
                });
        }
        cycles.sum += closed;
        cycles.make_room(total);
    });
    warp_add_to(total, cycles.sum);
}

struct tiled_storage {
    segment_walk<tiled_threads> walk;
    team_scan<tiled_threads, uint64_t> scan;
};

// The wedges of one root, by ranges of tiles.
class tiled_root
{
    using team_type = team<tiled_threads>;

public:
    __device__ tiled_root(const graph_view &graph, const tiles_view &tiles, tiled_storage &storage,
                          uint32_t table_bytes, uint32_t root)
        : graph_(graph), tiles_(tiles), storage_(storage), table_bytes_(table_bytes), root_(root),
          middles_(graph.neighbours + graph.offsets[root]), middle_count_(lower_degree_of(&graph, root))
    {
    }

    __device__ uint64_t count_in_one_tile(uint32_t index) const
    {
        return tiles_.tiles[index].first_rank < root_
                   ? count_in_tile(index, ends_of(threadIdx.x, index, index + 1))
                   : 0;
    }

    // A thread keeps its place in its first middle's list, since searching again from the start is what takes
    // the time.
    __device__ uint64_t count_in_all_tiles() const
    {
        uint32_t capacity = hashed_counters::capacity(table_bytes_);
        uint32_t tile_count =
            tiles_below(0, tiles_.count, [&](const rank_tile &tile) { return tile.first_rank < root_; });
        stretch rest = ends_of(threadIdx.x, 0, tile_count);
        float reach = INFINITY; // In ends_before, for a range that should just fit the table.
        uint64_t cycles = 0;
        for (uint32_t first = 0; first < tile_count;) {
            float start = tiles_.tiles[first].ends_before;
            uint32_t end = tile_count + 1;
            uint64_t wedges = 0;
            stretch own = rest;
            do {
                end = tiles_below(first + 2, end,
                                  [&](const rank_tile &tile) { return tile.ends_before - start <= reach; }) -
                      1;
                own.length = end == tile_count
                                 ? own.length
                                 : lower_bound_in_list(own.list, own.length, tiles_.tiles[end].first_rank);
                wedges = end == first + 1 ? 0 : count_wedges(first, end, own);
                if (wedges > capacity) {
                    reach = (tiles_.tiles[end].ends_before - start) * 0.8F * static_cast<float>(capacity) /
                            static_cast<float>(wedges);
                }
            } while (wedges > capacity);
            if (end == first + 1) {
                cycles += count_in_tile(first, own);
            } else {
                hashed_counters ends(memory(), table_bytes_, wedges);
                team_type::clear(memory(), ends.bytes());
                cycles += add_ends(first, end, own, [&](uint32_t vertex) { return ends.add(vertex); });
            }
            reach *= wedges && 2 * wedges < capacity ? 1.5F : 1;
            rest = {rest.list + own.length, rest.length - own.length};
            first = end;
        }
        return cycles;
    }

private:
    struct stretch {
        const uint32_t *list;
        uint32_t length;
    };

    __device__ uint32_t *memory() const { return team_type::shared_words(table_bytes_); }

    // The first tile in [first, end) that fails the test, or `end`.
    template <class Test>
    __device__ uint32_t tiles_below(uint32_t first, uint32_t end, Test test) const
    {
        for (unsigned passed = warp_size; passed == warp_size; first += passed) {
            uint32_t index = first + lane_id();
            passed = __popc(__ballot_sync(all_lanes, index < end && test(tiles_.tiles[index])));
        }
        return first;
    }

    // The neighbours of one middle that lie in tiles [first, end) and below the root.
    __device__ stretch ends_of(uint64_t index, uint32_t first, uint32_t end) const
    {
        if (index >= middle_count_) {
            return {graph_.neighbours, 0};
        }
        uint32_t middle = middles_[index];
        uint32_t skipped = tiles_.cut(graph_, middle, first);
        const uint32_t *list = graph_.neighbours + graph_.offsets[middle] + skipped;
        if (tiles_.tiles[end].first_rank <= root_) {
            return {list, tiles_.cut(graph_, middle, end) - skipped};
        }
        uint32_t degree = degree_of(&graph_, middle);
        uint32_t known = max_u32(skipped, degree - upper_degree_of(&graph_, middle)) - skipped;
        return {list, known + lower_bound_in_list(list + known, degree - skipped - known, root_)};
    }

    // Here and below, `own` is what ends_of() gives for this thread's first middle.
    __device__ uint64_t count_wedges(uint32_t first, uint32_t end, stretch own) const
    {
        uint64_t wedges = own.length;
        for (uint64_t index = threadIdx.x + tiled_threads; index < middle_count_; index += tiled_threads) {
            wedges += ends_of(index, first, end).length;
        }
        wedges = storage_.scan.sum(wedges);
        team_type::sync();
        return wedges;
    }

    // A tile's counters hold any number of wedges.
    __device__ uint64_t count_in_tile(uint32_t index, stretch own) const
    {
        uint32_t first_rank = tiles_.tiles[index].first_rank;
        packed_counters ends(memory(), tiles_.tiles[index].counter_bits);
        team_type::clear(memory(),
                         ends.bytes(min_u32(root_, tiles_.tiles[index + 1].first_rank) - first_rank));
        return add_ends(index, index + 1, own, [&](uint32_t end) { return ends.add(end - first_rank); });
    }

    template <class Add>
    __device__ uint64_t add_ends(uint32_t first, uint32_t end, stretch own, Add add) const
    {
        uint64_t cycles = 0;
        for (uint64_t batch = 0; batch < middle_count_; batch += tiled_threads) {
            stretch ends = batch ? ends_of(batch + threadIdx.x, first, end) : own;
            storage_.walk.run(ends.list, ends.length,
                              [&](uint32_t vertex, uint32_t /*owner*/, const uint32_t * /*address*/) {
                                  cycles += add(vertex);
                              });
        }
        return cycles;
    }

    const graph_view &graph_;
    const tiles_view &tiles_;
    tiled_storage &storage_;
    uint32_t table_bytes_;
    uint32_t root_;
    const uint32_t *middles_;
    uint32_t middle_count_;
};

// When SPLIT, all roots take one tile before the next, so that its part of each list stays in the cache.
template <bool SPLIT>
__global__ void __launch_bounds__(tiled_threads, resident_threads / tiled_threads)
    count_tiled_cycles(task_queue queue, root_list list, const __grid_constant__ graph_view graph,
                       const __grid_constant__ tiles_view tiles, uint32_t table_bytes, count_total *total)
{
    __shared__ tiled_storage storage;
    partial_count cycles;
    queue.for_each<tiled_threads>([&](uint64_t task) {
        tiled_root root(graph, tiles, storage, table_bytes, list.roots[SPLIT ? task % list.count : task]);
        cycles.sum += SPLIT ? root.count_in_one_tile(task / list.count) : root.count_in_all_tiles();
        cycles.make_room(total);
    });
    warp_add_to(total, cycles.sum);
}

template <unsigned THREADS, class Kernel>
launch_shape table_shape(const cuda_graph &graph, Kernel kernel, uint32_t largest_claim = 1)
{
    launch_shape shape = launch_shape::of<THREADS>(0, largest_claim);
    shape.shared_bytes_per_team =
        shared_bytes_per_team(graph.device, reinterpret_cast<const void *>(kernel), shape, resident_threads);
    return shape;
}

void count_cycles(cuda_graph &graph, count_total *total)
{
    const std::array kernels{count_hashed_cycles<32>, count_hashed_cycles<128>, count_hashed_cycles<384>,
                             count_hashed_cycles<768>};
    const std::array shapes{table_shape<32>(graph, kernels[0], 16), table_shape<128>(graph, kernels[1], 4),
                            table_shape<384>(graph, kernels[2]), table_shape<768>(graph, kernels[3])};
    launch_shape tiled = table_shape<tiled_threads>(graph, count_tiled_cycles<false>);
    uint32_t tile_bytes = tiled.shared_bytes_per_team;
    rank_tiles tiles(graph, tile_bytes);

    wedge_classifier classifier{
        graph.view, {}, uint64_t{tiles.view().count} * hashed_counters::capacity(tile_bytes) / 2};
    for (unsigned index = 0; index < hashed_classes; index++) {
        classifier.capacities[index] = hashed_counters::capacity(shapes[index].shared_bytes_per_team);
    }
    root_classes classes(graph, classifier);
    root_list split = classes[split_class];
    root_list ranged = classes[ranged_class];
    if (split.count || ranged.count) {
        tiles.tabulate_cuts(graph);
    }

    task_group tasks(graph, "counting 4-cycles");
    tasks.launch(count_tiled_cycles<true>, tiled, uint64_t{split.count} * tiles.view().count, split,
                 graph.view, tiles.view(), tile_bytes, total);
    tasks.launch(count_tiled_cycles<false>, tiled, ranged.count, ranged, graph.view, tiles.view(), tile_bytes,
                 total);
    for (unsigned index = hashed_classes; index--;) {
        tasks.launch(kernels[index], shapes[index], classes[index].count, classes[index].roots, graph.view,
                     shapes[index].shared_bytes_per_team, total);
    }
    tasks.wait();
}

gmine_status count_four_cycles(gmine_graph *graph, count128 *cycles)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_scalar<count_total> total(g.memory);
        count_cycles(g, total.data());
        count_total sum = total.read();
        *cycles = count_total_value(&sum);
    });
}

} // namespace
} // namespace gmine

extern "C" const cycle_operators cuda_cycles{gmine::count_four_cycles};
