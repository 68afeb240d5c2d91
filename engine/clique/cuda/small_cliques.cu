// Triangles, 4-cliques, and the triangles on each edge, from the neighbourhood of each root.
//
// Idea: an edge of the neighbourhood is a triangle with the root, and a triangle in it is a 4-clique, which
// the tensor cores count in its bit matrix. One kernel serves all three, and leaves out what is not wanted.
//
// Limits: atomics over the bus are slow, so the edges' counters always live on the device. If they do not all
// fit, the work is repeated for one range of them at a time. An edge lies in fewer triangles than there are
// vertices, so its counter has 32 bits.
#include "engine/clique/cliques.h"
#include "engine/clique/cuda/neighbourhood.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/packed_roots.cuh"
#include "engine/clique/cuda/product_choice.cuh"
#include "engine/clique/cuda/range_joins.cuh"
#include "engine/runtime/cuda/fitting_ranges.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/totals.cuh"
#include "prims/cuda/bit_matrix.cuh"

namespace gmine
{
namespace
{

// Of the first three, each needs what the one before does. The last counts a triangle only on the edge
// opposite its root.
enum class wanted { triangles, four_cliques, edge_triangles, far_edge_triangles };

// The counters of the edges out of one range of roots. Two share a word, so the first edge is even, and the
// first and last counter may be those of edges outside the range.
struct edge_counters {
    static constexpr bool numbers_edges = true;
    uint64_t first, count;
    uint32_t *triangles;
    uint32_t first_root, end_root;

    __device__ void add(uint64_t edge, uint32_t amount) const
    {
        add_to_pair(edge, uint64_t{amount} << edge % 2 * 32);
    }

    __device__ void on_edge(uint64_t edge) const { add(edge, 1); }

    __device__ void on_two_edges(uint64_t even_edge, bool in_first, bool in_second) const
    {
        if (in_first || in_second) {
            add_to_pair(even_edge, uint64_t{in_second} << 32 | uint64_t{in_first});
        }
    }

    // One atomic serves both, since neighbouring edges are often found together.
    __device__ void add_to_pair(uint64_t edge, uint64_t amounts) const
    {
        if (edge - first < count) {
            atomic_add_u64(reinterpret_cast<uint64_t *>(triangles) + (edge - first) / 2, amounts);
        }
    }
};

template <wanted WANTED, class Index>
struct edge_recorder {
    static constexpr bool sums_columns = WANTED == wanted::edge_triangles;
    static constexpr bool has_matrix = WANTED == wanted::four_cliques || sums_columns;
    static constexpr bool numbers_edges = WANTED >= wanted::edge_triangles;
    bit_matrix<Index> matrix;
    uint32_t *column_sums;
    edge_counters counters;
    uint64_t triangles; // A thread would need centuries to find 2^64.

    __host__ __device__ static Index bytes(uint32_t size)
    {
        return has_matrix ? bit_matrix<Index>::bytes(size) + (numbers_edges ? 4 * Index{size} : 0) : 0;
    }

    __device__ void on_edge(uint32_t column, uint64_t edge) const
    {
        if constexpr (sums_columns) {
            atomicAdd(column_sums + column, 1);
        }
        if constexpr (numbers_edges) {
            counters.add(edge, 1);
        }
    }

    __device__ void on_bit(uint32_t row, uint32_t column)
    {
        if constexpr (has_matrix) {
            matrix.set(row, column);
        }
        triangles += numbers_edges ? 0 : 1;
    }

    __device__ void on_word(uint32_t row, uint32_t x, uint32_t bits)
    {
        if constexpr (has_matrix) {
            matrix.word(row, x) = bits;
        }
        triangles += numbers_edges ? 0 : __popc(bits);
    }
};

// A root's triangles have no edge before its own, so roots past the counters' range are skipped. Its cliques
// are counted in the round that has those edges.
template <wanted WANTED, class Class, class Product>
__global__ void
__launch_bounds__(Class::block_threads,
                  Class::blocks_for(WANTED == wanted::four_cliques && Class::threads <= 256 ? 1280 : 1536))
    count_at_roots(task_queue queue, const uint32_t *roots, group_memory memory, csr_view graph,
                   probed_lists probed, edge_counters counters, count_total *totals)
{
    using group = thread_group<Class::threads>;
    using Index = std::conditional_t<Class::capacity != 0, uint32_t, uint64_t>;
    using recorder = edge_recorder<WANTED, Index>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    uint32_t *words = memory.words<Class>();
    uint64_t triangles = 0;
    partial_count cliques;
    queue.for_each<Class::threads>([&](uint64_t task) {
        uint32_t root = roots[task];
        if (recorder::sums_columns && root >= counters.end_root) {
            return;
        }
        bool counts_cliques =
            recorder::has_matrix && (!recorder::numbers_edges || root >= counters.first_root);
        neighbourhood around(graph, root, storage[group::index_in_block()]);
        recorder found{
            {words, around.size()}, words + bit_matrix<Index>::bytes(around.size()) / 4, counters, triangles};
        group::clear(words, recorder::bytes(around.size()));
        around.find_edges(probed, found);
        triangles = found.triangles;
        for (uint32_t i = group::thread(); recorder::sums_columns && i < around.size(); i += group::size) {
            if (uint32_t on_edge = found.column_sums[i] + found.matrix.ones_in_row(i)) {
                counters.add(around.first_edge() + i, on_edge);
            }
        }
        if (counts_cliques && around.size() > 2) {
            cliques.sum += found.matrix.template count_triangles<Class::threads, Product>();
            cliques.flush_if_large(totals + FOUND_4_CLIQUES);
        }
        if constexpr (recorder::has_matrix) {
            group::sync();
        }
    });
    if constexpr (!recorder::numbers_edges) {
        warp_add_to(totals + FOUND_TRIANGLES, triangles);
    }
    if constexpr (recorder::has_matrix) {
        warp_add_to(totals + FOUND_4_CLIQUES, cliques.sum);
    }
}

template <wanted WANTED>
__global__ void __launch_bounds__(packed_size_class::block_threads,
                                  packed_size_class::blocks_for(WANTED >= wanted::edge_triangles ? 1280
                                                                                                 : 1536))
    count_at_packed_roots(task_queue queue, root_list roots, csr_view graph, probed_lists probed,
                          edge_counters counters, count_total *totals)
{
    uint64_t triangles = 0;
    uint64_t cliques = 0; // A root has under 2^13.
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        if constexpr (WANTED == wanted::triangles) {
            pack.find_edges(graph, probed, unnumbered_edges{},
                            [&](unsigned /*row*/, uint32_t bits) { triangles += __popc(bits); });
        } else if constexpr (WANTED == wanted::far_edge_triangles) {
            pack.find_edges(graph, probed, counters, [](unsigned /*row*/, uint32_t /*bits*/) {});
        } else if constexpr (WANTED == wanted::four_cliques) {
            uint32_t row = pack.find_row(graph, probed);
            triangles += __popc(row);
            cliques += pack.triangles_from(row);
        } else if (__any_sync(all_lanes, pack.has_neighbour && pack.root < counters.end_root)) {
            bool counts_cliques = pack.root >= counters.first_root && pack.root < counters.end_root;
            uint32_t row = pack.find_row(graph, probed, counters);
            if (uint32_t on_edge = __popc(row | transpose_bits(row))) {
                counters.add(pack.edge, on_edge);
            }
            cliques += counts_cliques ? pack.triangles_from(row) : 0;
        }
    });
    if constexpr (WANTED < wanted::edge_triangles) {
        warp_add_to(totals + FOUND_TRIANGLES, triangles);
    }
    if constexpr (WANTED != wanted::triangles) {
        warp_add_to(totals + FOUND_4_CLIQUES, cliques);
    }
}

template <wanted WANTED, class Product>
struct counting_kernel {
    static auto of_packs() { return count_at_packed_roots<WANTED>; }
    template <class Class>
    static auto of()
    {
        return count_at_roots<WANTED, Class, Product>;
    }
    static uint64_t bytes(uint32_t size) { return edge_recorder<WANTED, uint64_t>::bytes(size); }
};

// A task is 32 roots of the counters' range.
__global__ void add_edge_sums(task_queue queue, csr_view graph, edge_counters counters, count_total *totals)
{
    __shared__ segment_walk<warp_size> walks[thread_group<warp_size>::per_block];
    edge_sums found{};
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t first = counters.first_root + task * warp_size;
        uint64_t start = graph.out_offsets[min_u64(first + lane_id(), counters.end_root)];
        uint64_t end = graph.out_offsets[min_u64(first + lane_id() + 1, counters.end_root)];
        walks[warp_id()].run(graph.out_neighbours + start, end - start,
                             [&](uint32_t higher, uint32_t owner, const uint32_t *address) {
                                 edge_sums_add(
                                     &found, degree_of(&graph, first + owner), degree_of(&graph, higher),
                                     counters.triangles[address - graph.out_neighbours - counters.first]);
                             });
    });
#pragma unroll
    for (unsigned sum = 0; sum < EDGE_SUM_COUNT; sum++) {
        warp_add_to(totals + sum, found.sums[sum]);
    }
}

const preloaded_kernels preloaded(add_edge_sums);

// Triangles alone need no product.
template <wanted WANTED, class Product = product_of_bits>
void count_between(cuda_graph &graph, const vertex_range &roots, const vertex_range &probed,
                   edge_counters counters, const char *stage, work_unit work, count_total *totals)
{
    neighbourhood_launch<counting_kernel<WANTED, Product>> launch(
        graph, root_choice::of_join(roots, probed, work.roots), 2);
    probed_range lists(graph, probed, counters.triangles != nullptr, 0.75);
    concurrent_kernels kernels(graph.memory, stage);
    launch.start(kernels, roots.lists, lists.view(), counters, totals);
    kernels.wait(work);
}

template <wanted WANTED, class Product = product_of_bits>
void count_totals(cuda_graph &graph, const char *stage, work_unit work, count_total *totals)
{
    count_between<WANTED, Product>(graph, whole_range(&graph.view), whole_range(&graph.view), {}, stage, work,
                                   totals);
}

template <class Product>
void sum_over_edges(cuda_graph &graph, const char *stage, work_unit work, count_total *totals)
{
    neighbourhood_launch<counting_kernel<wanted::edge_triangles, Product>> launch(
        graph, root_choice::of(graph, work), 2);
    items_by_vertex edges{graph.view.out_offsets, graph.facts.vertex_count, graph.facts.edge_count};
    uint64_t pairs = max_u64(graph.memory.largest_block(0.9) / 8, 512 + graph.facts.max_out_degree);
    buffer<uint32_t> triangles(graph.memory, 2 * min_u64(edges.total / 2 + 1, pairs));
    probed_range lists(graph, whole_range(&graph.view), true, 0.75);
    concurrent_kernels kernels(graph.memory, stage);
    for_each_fitting_range(
        graph.memory, work, edges, triangles.size() - 1, [&](fitting_range range, work_unit step) {
            uint64_t first = range.first_item / 2 * 2;
            edge_counters counters{first, range.end_item - first, triangles.data(), range.first, range.end};
            triangles.fill_bytes(0);
            launch.start(kernels, graph.view, lists.view(), counters, totals);
            kernels.wait(step);
            kernels.launch(add_edge_sums, shape_of<warp_size>(0, 8),
                           divide_up(range.end - range.first, warp_size), graph.view, counters, totals);
            kernels.wait(work_step(step, 1, 1, 1));
        });
}

template <class Product>
auto counter_for(const clique_plan &plan)
{
    if (plan.sums_edges) {
        return sum_over_edges<Product>;
    }
    return plan.size == 3 ? count_totals<wanted::triangles> : count_totals<wanted::four_cliques, Product>;
}

} // namespace

void join_and_count(cuda_graph &graph, const clique_step_plan &plan, work_unit work, result_sink sink)
{
    device_totals totals(graph.memory, SMALL_CLIQUE_COUNTS);
    bool on_edges = plan.step == JOIN_ONTO_PROBED;
    auto count = on_edges ? count_between<wanted::far_edge_triangles> : count_between<wanted::triangles>;
    count(graph, plan.roots, plan.probed, {0, UINT64_MAX, on_edges ? plan.counts : nullptr, 0, 0},
          "counting triangles", work, totals.data());
    totals.give_to(sink);
}

} // namespace gmine

gmine_status cuda_count_small_cliques(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                      result_sink sink)
{
    using namespace gmine;
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_totals totals(g.memory, SMALL_CLIQUE_COUNTS);
        auto count = multiplies_integers(g) ? counter_for<product_of_integers>(*plan)
                                            : counter_for<product_of_bits>(*plan);
        count(g, small_clique_stage(plan), work, totals.data());
        totals.give_to(sink);
        if (plan->sums_edges) {
            sink.counts[FOUND_TRIANGLES] = sink.counts[SUM_TRIANGLES] / 3;
        }
    });
}
