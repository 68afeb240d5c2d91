// Triangles, triangles on each edge, and 4-cliques, from the neighbourhood of each root.
//
// Idea: an edge of the neighbourhood is a triangle with the root, and a triangle in it is a 4-clique, which
// the tensor cores count in its bit matrix.
//
// Limits: atomics over the bus are slow, so the edges' counters always live on the device. If they do not all
// fit, the work is repeated for one window of edges at a time. An edge lies in fewer triangles than there are
// vertices, so its counter has 32 bits.
#include "engine/backend/triangle_operators.h"
#include "engine/clique/cuda/neighbourhood.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/packed_roots.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "prims/cuda/bit_matrix.cuh"

namespace gmine
{
namespace
{

struct triangle_counter : edge_sink {
    partial_count count;
    __device__ void on_bit(uint32_t /*row*/, uint32_t /*column*/) { count.sum++; }
    __device__ void on_word(uint32_t /*row*/, uint32_t /*x*/, uint32_t bits) { count.sum += __popc(bits); }
};

template <class Class>
__global__ void __launch_bounds__(Class::block_threads, Class::blocks_for(1536))
    count_root_triangles(task_queue queue, const uint32_t *roots, group_memory /*unused*/, csr_view graph,
                         hub_bitmap hubs, count_total *total)
{
    using group = thread_group<Class::threads>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    triangle_counter counter;
    queue.for_each<Class::threads>([&](uint64_t task) {
        neighbourhood around(graph, roots[task], storage[group::index_in_block()]);
        around.find_edges(graph, hubs, counter);
        counter.count.flush_if_large(total);
    });
    warp_add_to(total, counter.count.sum);
}

__global__ void __launch_bounds__(thread_group<warp_size>::block_threads, 12)
    count_pack_triangles(task_queue queue, root_list roots, csr_view graph, hub_bitmap hubs,
                         count_total *total)
{
    uint64_t triangles = 0; // A thread would need centuries to find 2^64.
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        pack.find_edges(graph, hubs, unnumbered_edges{},
                        [&](unsigned /*row*/, uint32_t bits) { triangles += __popc(bits); });
    });
    warp_add_to(total, triangles);
}

struct triangle_kernel {
    static auto of_packs() { return count_pack_triangles; }
    template <class Class>
    static auto of()
    {
        return count_root_triangles<Class>;
    }
    static uint64_t bytes(uint32_t /*size*/) { return 0; }
};

struct edge_window {
    static constexpr bool numbers_edges = true;
    uint64_t first, count; // Only the last window's count may be odd.
    uint32_t *triangles;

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

    // Two counters share an atomic, since neighbouring edges are often found together.
    __device__ void add_to_pair(uint64_t edge, uint64_t amounts) const
    {
        if (edge - first < count) {
            atomic_add_u64(reinterpret_cast<uint64_t *>(triangles) + (edge - first) / 2, amounts);
        }
    }
};

template <class Index>
struct side_counter : edge_sink {
    static constexpr bool numbers_edges = true;
    bit_matrix<Index> matrix;
    uint32_t *column_sums;
    edge_window window;

    __device__ void on_edge(uint32_t column, uint64_t edge)
    {
        atomicAdd(column_sums + column, 1);
        window.add(edge, 1);
    }
    __device__ void on_bit(uint32_t row, uint32_t column) { matrix.set(row, column); }
    __device__ void on_word(uint32_t row, uint32_t x, uint32_t bits) { matrix.word(row, x) = bits; }
};

template <class Class>
__global__ void __launch_bounds__(Class::block_threads, Class::blocks_for(1536))
    count_sides_and_cliques(task_queue queue, const uint32_t *roots, group_memory memory, csr_view graph,
                            hub_bitmap hubs, edge_window window, count_total *total)
{
    using group = thread_group<Class::threads>;
    using Index = cuda::std::conditional_t<Class::capacity != 0, uint32_t, uint64_t>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    uint32_t *words = memory.words<Class>();
    partial_count cliques;
    queue.for_each<Class::threads>([&](uint64_t task) {
        neighbourhood around(graph, roots[task], storage[group::index_in_block()]);
        // A root's triangles have no side before its own first edge.
        if (around.first_edge() >= window.first + window.count) {
            return;
        }
        Index matrix_bytes = bit_matrix<Index>::bytes(around.size());
        side_counter<Index> sides{{}, {words, around.size()}, words + matrix_bytes / 4, window};
        group::clear(words, matrix_bytes + 4 * around.size());
        around.find_edges(graph, hubs, sides);
        for (uint32_t i = group::thread(); i < around.size(); i += group::size) {
            if (uint32_t triangles = sides.column_sums[i] + sides.matrix.ones_in_row(i)) {
                window.add(around.first_edge() + i, triangles);
            }
        }
        if (around.size() > 2 && around.first_edge() >= window.first) {
            cliques.sum += sides.matrix.template count_triangles<Class::threads>();
            cliques.flush_if_large(total);
        }
        group::sync();
    });
    warp_add_to(total, cliques.sum);
}

__global__ void __launch_bounds__(thread_group<warp_size>::block_threads, 10)
    count_group_sides_and_cliques(task_queue queue, root_list roots, csr_view graph, hub_bitmap hubs,
                                  edge_window window, count_total *total)
{
    uint64_t cliques = 0; // A root has under 2^13.
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        uint64_t first_edge = pack.edge - (lane_id() - pack.first_lane);
        if (!__any_sync(all_lanes, pack.has_neighbour && first_edge < window.first + window.count)) {
            return;
        }
        uint32_t row = pack.find_row(graph, hubs, window);
        if (uint32_t triangles = __popc(row | transpose_bits(row))) {
            window.add(pack.edge, triangles);
        }
        cliques += first_edge - window.first < window.count ? pack.triangles_from(row) : 0;
    });
    warp_add_to(total, cliques);
}

struct side_kernel {
    static auto of_packs() { return count_group_sides_and_cliques; }
    template <class Class>
    static auto of()
    {
        return count_sides_and_cliques<Class>;
    }
    static uint64_t bytes(uint32_t size) { return bit_matrix<uint64_t>::bytes(size) + 4 * uint64_t{size}; }
};

// A task is 32 vertices.
__global__ void add_edge_terms(task_queue queue, csr_view graph, edge_window window, count_total *totals)
{
    __shared__ segment_walk<warp_size> walks[thread_group<warp_size>::per_block];
    edge_sums terms{};
    queue.for_each<warp_size>([&](uint64_t task) {
        uint64_t vertex = min_u64(task * warp_size + lane_id(), graph.vertex_count);
        uint64_t start = max_u64(graph.out_offsets[vertex], window.first);
        uint64_t end =
            min_u64(graph.out_offsets[min_u64(vertex + 1, graph.vertex_count)], window.first + window.count);
        walks[warp_id()].run(
            graph.out_neighbours + start, end > start ? end - start : 0,
            [&](uint32_t higher, uint32_t owner, const uint32_t *address) {
                edge_sums_add(&terms, degree_of(&graph, task * warp_size + owner), degree_of(&graph, higher),
                              window.triangles[address - graph.out_neighbours - window.first]);
            });
    });
#pragma unroll
    for (unsigned term = 0; term < EDGE_SUM_COUNT; term++) {
        warp_add_to(totals + term, terms.sums[term]);
    }
}

const preloaded_kernels preloaded(add_edge_terms);

gmine_status count_triangles(gmine_graph *graph, count128 *triangles)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_scalar<count_total> total(g.memory);
        neighbourhood_launch<triangle_kernel> launch(g, 2);
        device_hub_bitmap hubs(g, false, 0.75);
        concurrent_kernels kernels(g, "counting triangles");
        launch.start(kernels, g.view, hubs.view(), total.data());
        kernels.wait();
        count_total sum = total.read();
        *triangles = count_total_value(&sum);
    });
}

gmine_status sum_edge_terms(gmine_graph *graph, edge_sums *sums, count128 *four_cliques)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        constexpr unsigned clique_total = EDGE_SUM_COUNT;
        auto totals = zeroed_buffer<count_total>(g.memory, clique_total + 1);
        neighbourhood_launch<side_kernel> launch(g, 2);
        uint64_t edges = g.facts.edge_count;
        buffer<uint32_t> counters(g.memory,
                                  min_u64(edges, 2 * max_u64(g.memory.largest_block(0.9) / 8, 512)));
        device_hub_bitmap hubs(g, true, 0.75);
        concurrent_kernels kernels(g, "counting triangles");
        auto part = [&](uint64_t edge) { return static_cast<double>(edge) / static_cast<double>(edges); };
        for (uint64_t first = 0; first < edges; first += counters.size()) {
            edge_window window{first, min_u64(counters.size(), edges - first), counters.data()};
            counters.fill_bytes(0);
            launch.start(kernels, g.view, hubs.view(), window, totals.data() + clique_total);
            kernels.wait(part(first), part(first + window.count));
            kernels.launch(add_edge_terms, launch_shape::of<warp_size>(0, 8),
                           divide_up(g.facts.vertex_count, warp_size), g.view, window, totals.data());
            kernels.wait(part(first + window.count), part(first + window.count));
        }
        std::array<count_total, clique_total + 1> found{};
        totals.copy_to(found.data(), found.size());
        for (unsigned term = 0; term < EDGE_SUM_COUNT; term++) {
            sums->sums[term] = count_total_value(&found[term]);
        }
        *four_cliques = count_total_value(&found[clique_total]);
    });
}

} // namespace
} // namespace gmine

extern "C" const triangle_operators cuda_triangles{gmine::count_triangles, gmine::sum_edge_terms};
