#include "engine/clique/cuda/root_matrices.cuh"

#include "engine/clique/cuda/neighbourhood.cuh"
#include "engine/clique/cuda/neighbourhood_classes.cuh"
#include "engine/clique/cuda/packed_roots.cuh"
#include "engine/clique/cuda/range_joins.cuh"
#include "engine/runtime/cuda/fitting_ranges.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "prims/cuda/device_algorithms.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

struct row_writer {
    static constexpr bool numbers_edges = false;
    bit_rows matrix;
    bool symmetric;

    __device__ void set(uint32_t from, uint32_t to) const
    {
        atomicOr(matrix.row(from) + to / 32, 1U << to % 32);
    }

    __device__ static void on_edge(uint32_t /*column*/, uint64_t /*edge*/) {}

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
                   probed_lists probed, matrices_view matrices, bool symmetric)
{
    using group = thread_group<Class::threads>;
    __shared__ neighbourhood_storage<Class::threads, Class::capacity> storage[group::per_block];
    queue.for_each<Class::threads>([&](uint64_t task) {
        row_writer writer{matrices.of(roots[task]), symmetric};
        if (writer.matrix.size) {
            neighbourhood(graph, roots[task], storage[group::index_in_block()]).find_edges(probed, writer);
        }
    });
}

__global__ void __launch_bounds__(packed_size_class::block_threads, packed_size_class::blocks_for(1536))
    write_packed_matrices(task_queue queue, root_list roots, csr_view graph, probed_lists probed,
                          matrices_view matrices, bool symmetric)
{
    for_each_root_pack(queue, roots, graph, [&](const root_pack &pack) {
        uint32_t *words = pack.has_neighbour ? matrices.of(pack.root).words : nullptr;
        if (!__any_sync(all_lanes, words != nullptr)) {
            return;
        }
        uint32_t row = pack.find_row(graph, probed);
        row |= symmetric ? transpose_bits(row) : 0;
        if (words && row) {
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

// `largest` gets the words of the root that has most, where lower rows make that hard to bound.
buffer<uint64_t> matrix_starts(cuda_graph &graph, partition roots, uint32_t least_size,
                               unsigned long long *largest)
{
    buffer<uint64_t> starts(graph.memory, uint64_t{graph.facts.vertex_count} + 1, residence::prefer_device);
    for_each_index(
        graph.device.stream, starts.size(),
        [view = graph.view, roots, least_size, largest, words = starts.data()] __device__(uint64_t i) {
            uint32_t size = i && partition_has(roots, i - 1) ? out_degree_of(&view, i - 1) : 0;
            words[i] = size < least_size ? 0 : bit_rows::words_for(size);
            if (largest && words[i]) {
                atomicMax(largest, words[i] += uint64_t{size} * lower_row_words(view, i - 1));
            }
        });
    inclusive_sums(graph.memory, starts.data(), starts.size(), starts.data());
    return starts;
}

// A thread has one arc, so that a hub's lower neighbours are spread like any others.
void write_lower_rows(cuda_graph &graph, const matrices_view &matrices)
{
    uint64_t first = graph.arrays.offsets.read(matrices.first_root);
    for_each_index(graph.device.stream, graph.arrays.offsets.read(matrices.end_root) - first,
                   [view = graph.view, matrices, first] __device__(uint64_t i) {
                       uint32_t root = segment_of(view.offsets, view.vertex_count, first + i);
                       uint32_t position = first + i - view.offsets[root];
                       bit_rows matrix = matrices.of(root);
                       if (matrix.size && position < in_degree_of(&view, root)) {
                           mark_lower_neighbour(&view, root, position, matrix.row(matrix.size),
                                                lower_row_words(view, root));
                       }
                   });
}

matrices_view matrices_of(const vertex_range &range)
{
    return {static_cast<uint32_t>(range.first[BY_VERTEX]), static_cast<uint32_t>(range.end[BY_VERTEX]),
            range.lists.out_offsets, range.matrices.starts, range.matrices.words};
}

} // namespace

// A row is filled from one list, so the joins never write the same word.
void join_into_matrices(cuda_graph &graph, const clique_step_plan &plan, work_unit work)
{
    neighbourhood_launch<writing_kernel> launch(graph,
                                                root_choice::of_join(plan.roots, plan.probed, work.roots), 2);
    probed_range lists(graph, plan.probed, false, 0.75);
    concurrent_kernels kernels(graph.memory, "counting triangles");
    launch.start(kernels, plan.roots.lists, lists.view(), matrices_of(plan.roots), false);
    kernels.wait(work);
}

void for_each_matrix_range(cuda_graph &graph, work_unit work, uint32_t least_size, matrix_form form,
                           const std::function<void(const matrices_view &, work_unit)> &visit)
{
    constexpr uint64_t most_bytes = uint64_t{1} << 30;
    if (work.range) {
        visit(matrices_of(*work.range), work);
        return;
    }
    uint32_t vertices = graph.facts.vertex_count;
    bool symmetric = form != matrix_form::upper;
    auto largest = form == matrix_form::with_lower_rows ? zeroed_buffer<unsigned long long>(graph.memory, 1)
                                                        : buffer<unsigned long long>();
    buffer<uint64_t> starts = matrix_starts(graph, work.roots, least_size, largest.data());
    uint64_t total = starts.read(vertices);
    if (!total) {
        return;
    }
    neighbourhood_launch<writing_kernel> launch(graph, root_choice::of(graph, work), max_u32(least_size, 2));
    uint64_t needed = largest.size() ? largest.read(0) : bit_rows::words_for(graph.facts.max_out_degree);
    uint64_t fitting = min_u64(most_bytes, graph.memory.largest_block(0.25)) / 4;
    buffer<uint32_t> words(graph.memory, min_u64(total, max_u64(fitting, needed)), residence::prefer_device);
    probed_range lists(graph, whole_range(&graph.view), false, 0.25);
    concurrent_kernels kernels(graph.memory, "counting cliques");
    for_each_fitting_range(graph.memory, work, {starts.data(), vertices, total}, words.size(),
                           [&](fitting_range range, work_unit step) {
                               matrices_view matrices{range.first, range.end, graph.view.out_offsets,
                                                      starts.data(), words.data()};
                               words.fill_bytes(0);
                               launch.start(kernels, graph.view, lists.view(), matrices, symmetric);
                               kernels.wait(work_step(step, 0, 0, 1));
                               if (largest.size()) {
                                   write_lower_rows(graph, matrices);
                               }
                               visit(matrices, step);
                           });
}

} // namespace gmine
