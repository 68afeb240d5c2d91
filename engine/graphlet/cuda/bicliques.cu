// Bicliques on the GPU.
//
// Work split: a thread group has one root, and a hash table that its wedges are known to fit. A root with
// more wedges takes the endpoints a range of tiles at a time, and the very largest roots make a task of every
// tile.
#include "engine/graphlet/bicliques.h"
#include "engine/graphlet/cuda/tiled_wedges.cuh"
#include "engine/graphlet/cuda/wedge_shapes.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/size_classes.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/cuda/totals.cuh"
#include "prims/cuda/balance/chunk_walk.cuh"
#include "prims/cuda/shared_counters.cuh"

namespace gmine
{
namespace
{

constexpr unsigned resident_threads = 1536;
constexpr unsigned hashed_classes = 4;
constexpr uint8_t ranged_class = hashed_classes;
constexpr uint8_t split_class = hashed_classes + 1;

// How much of a centre's list to read. A lower centre's endpoints are mostly below the root, and then a
// search costs more than it saves; but few of a hub's may be.
template <class Shape>
__device__ list_range most_endpoints(const endpoint_lists &endpoints, uint32_t centre, uint32_t root)
{
    return Shape::centres_are_lower || centre < root ? endpoints_of(&endpoints, centre)
                                                     : endpoints_below(&endpoints, centre, root);
}

template <class Shape>
struct wedge_classifier {
    biclique_size plan;
    csr_view graph;
    endpoint_lists endpoints;
    uint32_t capacities[hashed_classes];
    uint64_t most_for_one_task;

    __device__ root_size operator()(uint32_t root) const
    {
        uint32_t centres = Shape::centres_of(graph, root);
        if (centres < plan.centres || root <= endpoints.first_vertex) {
            return {no_class};
        }
        if (Shape::most_wedges(graph, root) <= capacities[0]) {
            return {0};
        }
        // A sample can only choose between the two classes that take any root.
        constexpr uint32_t samples = 16;
        constexpr uint32_t most_measured_centres = 512; // One thread would take long over more.
        const uint32_t *list = graph.neighbours + graph.offsets[root];
        uint32_t largest = capacities[hashed_classes - 1];
        if (centres > 4 * samples) {
            uint64_t estimate = bound_wedges(root, list + centres / samples / 2, samples, centres / samples) *
                                centres / samples;
            if (estimate > largest || centres > min_u32(largest, most_measured_centres)) {
                return {estimate > most_for_one_task ? split_class : ranged_class};
            }
        }
        uint64_t wedges = bound_wedges(root, list, centres, 1);
        uint8_t smallest = smallest_class(wedges, capacities);
        return {smallest == ranged_class && wedges > most_for_one_task ? split_class : smallest};
    }

    __device__ uint64_t bound_wedges(uint32_t root, const uint32_t *list, uint32_t count,
                                     uint64_t stride) const
    {
        uint64_t sum = 0;
#pragma unroll 4
        for (uint32_t i = 0; i < count; i++) {
            sum += most_endpoints<Shape>(endpoints, list[i * stride], root).length;
        }
        return sum;
    }
};

template <class Shape, unsigned THREADS>
__global__ void __launch_bounds__(thread_group<THREADS>::block_threads,
                                  blocks_that_fit(thread_group<THREADS>::block_threads,
                                                  resident_threads / thread_group<THREADS>::block_threads))
    count_hashed_wedges(task_queue queue, const uint32_t *roots, csr_view graph, endpoint_lists endpoints,
                        uint32_t table_bytes, biclique_size plan, count_total *total)
{
    using group = thread_group<THREADS>;
    __shared__ chunk_walk<THREADS> walks[group::per_block];
    uint32_t *memory = group::shared_words(table_bytes);
    Shape shapes(plan);
    queue.for_each<THREADS>([&](uint64_t task) {
        uint32_t root = roots[task];
        const uint32_t *centres = graph.neighbours + graph.offsets[root];
        uint32_t centre_count = Shape::centres_of(graph, root);
        hashed_counters counters(memory, table_bytes, Shape::most_wedges(graph, root));
        group::clear(memory, counters.bytes());
        for (uint64_t first = 0; first < centre_count; first += THREADS) {
            list_range own{endpoints.items, 0};
            if (first + group::thread() < centre_count) {
                own = most_endpoints<Shape>(endpoints, centres[first + group::thread()], root);
            }
            walks[group::index_in_block()].run(own.list, own.length, [&](const item_chunk &chunk) {
                counters.add(chunk, root, [&](uint32_t earlier) { shapes.add(earlier); });
            });
        }
        shapes.finish_task(total);
    });
    warp_add_to(total, shapes.sum());
}

// When SPLIT, all roots take one tile before the next, so that its part of each list stays in the cache.
template <class Shape, bool SPLIT>
__global__ void __launch_bounds__(tiled_threads, 1)
    count_tiled_wedges(task_queue queue, root_list list, const __grid_constant__ csr_view graph,
                       const __grid_constant__ tiles_view tiles, uint32_t table_bytes, biclique_size plan,
                       count_total *total)
{
    __shared__ tiled_storage storage;
    Shape shapes(plan);
    queue.for_each<tiled_threads>([&](uint64_t task) {
        tiled_root root(graph, tiles, storage, table_bytes, list.roots[SPLIT ? task % list.count : task],
                        shapes);
        if constexpr (SPLIT) {
            root.count_in_one_tile(task / list.count);
        } else {
            root.count_in_all_tiles();
        }
        shapes.finish_task(total);
    });
    warp_add_to(total, shapes.sum());
}

const preloaded_kernels preloaded(count_tiled_wedges<four_cycle, false>);

template <unsigned THREADS, class Kernel>
launch_shape table_shape(const cuda_graph &graph, Kernel kernel, uint32_t largest_claim = 1)
{
    launch_shape shape = shape_of<THREADS>(0, largest_claim);
    shape.shared_bytes_per_group =
        shared_bytes_per_group(graph.device, reinterpret_cast<const void *>(kernel), shape, resident_threads);
    return shape;
}

template <class Shape>
void count_in_range(cuda_graph &graph, biclique_size plan, const vertex_range &roots,
                    const endpoint_lists &endpoints, work_unit work, count_total *total)
{
    const std::array hashing{count_hashed_wedges<Shape, 32>, count_hashed_wedges<Shape, 128>,
                             count_hashed_wedges<Shape, 384>, count_hashed_wedges<Shape, 768>};
    const std::array shapes{table_shape<32>(graph, hashing[0], 16), table_shape<128>(graph, hashing[1], 4),
                            table_shape<384>(graph, hashing[2]), table_shape<768>(graph, hashing[3])};
    launch_shape tiled = table_shape<tiled_threads>(graph, count_tiled_wedges<Shape, false>);
    uint32_t tile_bytes = tiled.shared_bytes_per_group;
    vertex_tiles tiles(graph, endpoints, tile_bytes);

    wedge_classifier<Shape> classifier{plan,
                                       roots.lists,
                                       endpoints,
                                       {},
                                       uint64_t{tiles.view().count} * hashed_counters::capacity(tile_bytes) /
                                           2};
    for (unsigned index = 0; index < hashed_classes; index++) {
        classifier.capacities[index] = hashed_counters::capacity(shapes[index].shared_bytes_per_group);
    }
    size_classes classes(graph.memory, range_size(&roots, BY_VERTEX), work.roots, classifier,
                         roots.first[BY_VERTEX]);
    root_list split = classes[split_class];
    root_list ranged = classes[ranged_class];
    if (!work.range && (split.count || ranged.count)) {
        tiles.tabulate_cuts(graph);
    }

    concurrent_kernels kernels(graph.memory, biclique_stage(plan.centres));
    kernels.launch(count_tiled_wedges<Shape, true>, tiled, uint64_t{split.count} * tiles.view().count, split,
                   roots.lists, tiles.view(), tile_bytes, plan, total);
    kernels.launch(count_tiled_wedges<Shape, false>, tiled, ranged.count, ranged, roots.lists, tiles.view(),
                   tile_bytes, plan, total);
    for (unsigned index = hashed_classes; index--;) {
        kernels.launch(hashing[index], shapes[index], classes[index].count, classes[index].roots, roots.lists,
                       endpoints, shapes[index].shared_bytes_per_group, plan, total);
    }
    kernels.wait(work);
}

} // namespace
} // namespace gmine

gmine_status cuda_count_bicliques(const gmine_graph *graph, const biclique_plan *plan, work_unit work,
                                  result_sink sink)
{
    using namespace gmine;
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_totals total(g.memory, 1);
        auto larger =
            plan->centres == 3 ? count_in_range<larger_biclique<3>> : count_in_range<larger_biclique<0>>;
        auto count = plan->centres == 2 ? count_in_range<four_cycle> : larger;
        count(g, {plan->centres}, work.range ? *plan->roots : whole_range(&g.view),
              work.range ? *plan->endpoints : all_endpoints(&g.view), work, total.data());
        total.give_to(sink);
    });
}
