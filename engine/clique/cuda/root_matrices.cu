#include "engine/clique/cuda/root_matrices.cuh"

#include "engine/clique/cuda/neighbourhood.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/packed_roots.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{
namespace
{

struct row_writer : edge_sink {
    bit_rows matrix;
    bool symmetric;

    __device__ void set(uint32_t from, uint32_t to) const
    {
        atomicOr(matrix.row(from) + to / 32, 1U << to % 32);
    }

    __device__ void on_bit(uint32_t row, uint32_t column) const
    {
        set(row, column);
        if (symmetric) {
            set(column, row);
        }
    }

    __device__ void on_word(uint32_t row, uint32_t x, uint32_t bits) const
    {
        if (bits) {
            atomicOr(matrix.row(row) + x, bits);
        }
        for (; symmetric && bits; bits &= bits - 1) {
            set(32 * x + __ffs(static_cast<int>(bits)) - 1, row);
        }
    }
};

template <class Class>
__global__ void __launch_bounds__(Class::block_threads, Class::blocks_for(1536))
    write_matrices(task_queue queue, const uint32_t *roots, group_memory /*unused*/, csr_view graph,
                   hub_bitmap hubs, matrices_view matrices, bool symmetric)
{
    using group = thread_group<Class::threads>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    queue.for_each<Class::threads>([&](uint64_t task) {
        row_writer writer{{}, matrices.of(roots[task]), symmetric};
        if (writer.matrix.size) {
            neighbourhood(graph, roots[task], storage[group::index_in_block()])
                .find_edges(graph, hubs, writer);
        }
    });
}

__global__ void __launch_bounds__(thread_group<warp_size>::block_threads, 12)
    write_packed_matrices(task_queue queue, root_list roots, csr_view graph, hub_bitmap hubs,
                          matrices_view matrices, bool symmetric)
{
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        uint32_t *words = pack.has_neighbour ? matrices.of(pack.root).words : nullptr;
        if (!__any_sync(all_lanes, words != nullptr)) {
            return;
        }
        uint32_t row = pack.find_row(graph, hubs);
        row |= symmetric ? transpose_bits(row) : 0;
        if (words) {
            words[lane_id() - pack.first_lane] = row >> pack.first_lane;
        }
    });
}

struct writing_kernel {
    static auto of_packs() { return write_packed_matrices; }
    template <class Class>
    static auto of()
    {
        return write_matrices<Class>;
    }
    static uint64_t bytes(uint32_t /*size*/) { return 0; }
};

const preloaded_kernels preloaded(write_packed_matrices);

buffer<uint64_t> matrix_starts(cuda_graph &graph, uint32_t least_size)
{
    buffer<uint64_t> starts(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device);
    for_each_index(graph.device.stream, starts.size(),
                   [view = graph.view, share = graph.device.context->share, least_size,
                    words = starts.data()] __device__(uint64_t i) {
                       uint32_t size = i && partition_has(share, i - 1) ? out_degree_of(&view, i - 1) : 0;
                       words[i] = size < least_size ? 0 : bit_rows::words_for(size);
                   });
    inclusive_sums(graph.memory, starts.data(), starts.size(), starts.data());
    return starts;
}

// The last root whose start is at most `word`.
uint32_t root_at(cuda_graph &graph, const buffer<uint64_t> &starts, uint64_t word)
{
    device_scalar<uint32_t> root(graph.memory);
    for_each_index(graph.device.stream, 1,
                   [found = root.data(), items = starts.data(), count = starts.size(),
                    word] __device__(uint64_t) { *found = segment_of(items, count, word); });
    return root.read();
}

} // namespace

void for_each_matrix_range(cuda_graph &graph, uint32_t least_size, bool symmetric,
                           const std::function<void(const matrices_view &, double, double)> &visit)
{
    constexpr uint64_t most_bytes = uint64_t{1} << 30;
    uint32_t vertices = graph.facts.vertex_count;
    buffer<uint64_t> starts = matrix_starts(graph, least_size);
    uint64_t total = starts.read(vertices);
    neighbourhood_launch<writing_kernel> launch(graph, least_size);
    uint64_t fitting = min_u64(most_bytes, graph.memory.largest_block(0.25)) / 4;
    buffer<uint32_t> words(graph.memory,
                           min_u64(total, max_u64(fitting, bit_rows::words_for(graph.facts.max_out_degree))),
                           residence::prefer_device);
    device_hub_bitmap hubs(graph, false, 0.25);
    concurrent_kernels kernels(graph, "counting cliques");
    matrices_view matrices{0, 0, graph.view.out_offsets, starts.data(), words.data()};
    for (uint64_t done = 0; done < total; matrices.first_root = matrices.end_root) {
        double from = static_cast<double>(done) / static_cast<double>(total);
        matrices.end_root =
            total - done <= words.size() ? vertices : root_at(graph, starts, done + words.size());
        done = starts.read(matrices.end_root);
        words.fill_bytes(0);
        launch.start(kernels, graph.view, hubs.view(), matrices, symmetric);
        kernels.wait(from, from);
        visit(matrices, from, static_cast<double>(done) / static_cast<double>(total));
    }
}

} // namespace gmine
