// Triangles and 4-cliques: the edges and the triangles of each root's bit matrix, in shared memory.
#include "engine/cuda/cliques.cuh"

#include "engine/clique/cuda/neighbourhood.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/packed_roots.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "prims/cuda/bit_matrix.cuh"

namespace gmine
{
namespace
{

template <class Index>
struct matrix_writer : edge_sink {
    bit_matrix<Index> matrix;
    uint64_t edges;

    __device__ void on_bit(uint32_t row, uint32_t column)
    {
        matrix.set(row, column);
        edges++;
    }

    __device__ void on_word(uint32_t row, uint32_t x, uint32_t bits)
    {
        matrix.word(row, x) = bits;
        edges += __popc(bits);
    }
};

template <class Class>
__global__ void __launch_bounds__(Class::block_threads,
                                  Class::blocks_for(Class::threads <= 256 ? 1280 : 1536))
    count_small_cliques(task_queue queue, const uint32_t *roots, group_memory memory, csr_view graph,
                        hub_bitmap hubs, count_total *totals)
{
    using group = thread_group<Class::threads>;
    using Index = cuda::std::conditional_t<Class::capacity != 0, uint32_t, uint64_t>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    uint32_t *words = memory.words<Class>();
    uint64_t triangles = 0; // A thread would need centuries to find 2^64.
    partial_count cliques;
    queue.for_each<Class::threads>([&](uint64_t task) {
        neighbourhood around(graph, roots[task], storage[group::index_in_block()]);
        matrix_writer<Index> writer{{}, {words, around.size()}, triangles};
        group::clear(words, bit_matrix<Index>::bytes(around.size()));
        around.find_edges(graph, hubs, writer);
        triangles = writer.edges;
        cliques.sum += around.size() > 2 ? writer.matrix.template count_triangles<Class::threads>() : 0;
        cliques.flush_if_large(totals + 1);
        group::sync();
    });
    warp_add_to(totals, triangles);
    warp_add_to(totals + 1, cliques.sum);
}

__global__ void __launch_bounds__(thread_group<warp_size>::block_threads, 12)
    count_small_cliques_in_groups(task_queue queue, root_list roots, csr_view graph, hub_bitmap hubs,
                                  count_total *totals)
{
    uint64_t triangles = 0;
    uint64_t cliques = 0;
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        uint32_t row = pack.find_row(graph, hubs);
        triangles += __popc(row);
        cliques += pack.triangles_from(row);
    });
    warp_add_to(totals, triangles);
    warp_add_to(totals + 1, cliques);
}

struct small_clique_kernel {
    static auto of_packs() { return count_small_cliques_in_groups; }
    template <class Class>
    static auto of()
    {
        return count_small_cliques<Class>;
    }
    static uint64_t bytes(uint32_t size) { return bit_matrix<uint64_t>::bytes(size); }
};

const preloaded_kernels preloaded(count_small_cliques_in_groups);

gmine_status count_small(gmine_graph *graph, count128 *triangles, count128 *four_cliques)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        auto totals = zeroed_buffer<count_total>(g.memory, 2);
        neighbourhood_launch<small_clique_kernel> launch(g, 2);
        device_hub_bitmap hubs(g, false, 0.75);
        concurrent_kernels kernels(g, "counting cliques");
        launch.start(kernels, g.view, hubs.view(), totals.data());
        kernels.wait();
        std::array<count_total, 2> found{};
        totals.copy_to(found.data(), found.size());
        *triangles = count_total_value(found.data());
        *four_cliques = count_total_value(&found[1]);
    });
}

} // namespace
} // namespace gmine

extern "C" const clique_operators cuda_cliques{4e-13, gmine::count_small, gmine::descend_to_cliques,
                                               gmine::pivot_to_cliques};
