// Runs the graphlet passes with one block to a task.
//
// Work split: a batch of tasks is measured first. Each goes to the smallest class of block whose share of
// shared memory holds its table, and whose threads would not be too long about it.
//
// Limits: a task too large for shared memory gets its scratch in global memory, with as many blocks as the
// budget has room for.
#include "engine/graphlet/cuda/pass_group.cuh"

#include <algorithm>

#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/transfer.cuh"
#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{
namespace
{

constexpr unsigned resident_threads = 1024;
constexpr unsigned shared_classes = 5;
constexpr unsigned spilled_class = shared_classes;
constexpr unsigned class_count = shared_classes + 1;
constexpr std::array<unsigned, class_count> class_threads{32, 128, 256, 512, 1024, 1024};
constexpr uint64_t steps_per_thread = 256;

struct class_limits {
    uint64_t bytes[shared_classes];
    uint64_t steps[shared_classes];
};

struct batch_summary {
    uint32_t counts[class_count];
    unsigned long long most_spilled_bytes;
};

struct task_batch {
    uint64_t first;
    uint32_t count;
    table_size *tables; // By task.
    uint32_t *lists;    // `count` places for each class, filled in nearly rising order.
    batch_summary *summary;
};

constexpr unsigned measuring_threads = 128;

__global__ void classify_tasks(graphlet_pass pass, const __grid_constant__ graphlet_columns columns,
                               task_batch batch, class_limits limits)
{
    uint32_t task = blockIdx.x * blockDim.x + threadIdx.x;
    task_size size = task < batch.count ? measure_task(pass, &columns, batch.first + task) : no_task();
    unsigned chosen = spilled_class;
#pragma unroll
    for (int index = shared_classes - 1; index >= 0; index--) {
        chosen = size.bytes <= limits.bytes[index] && size.steps <= limits.steps[index] ? index : chosen;
    }
    unsigned peers = __match_any_sync(all_lanes, size.steps ? chosen : class_count);
    if (!size.steps) {
        return;
    }
    uint32_t place = peers & lanes_below() ? 0 : atomicAdd(&batch.summary->counts[chosen], __popc(peers));
    place = __shfl_sync(peers, place, __ffs(static_cast<int>(peers)) - 1) + __popc(peers & lanes_below());
    batch.lists[chosen * batch.count + place] = task;
    batch.tables[task] = size.table;
    if (chosen == spilled_class) {
        atomicMax(&batch.summary->most_spilled_bytes, size.bytes);
    }
}

// Shared memory holds each warp's walk_storage and then, unless SPILLED, the crew's scratch.
template <graphlet_pass PASS, bool SPILLED>
__global__ void __launch_bounds__(resident_threads)
    run_groups(task_queue queue, const __grid_constant__ graphlet_columns columns, task_batch batch,
               const uint32_t *tasks, uint64_t bytes, uint64_t *spilled)
{
    using block = thread_group<resident_threads>;
    auto *storage = reinterpret_cast<walk_storage *>(block::shared_words(0));
    uint64_t *memory = SPILLED ? spilled + blockIdx.x * (bytes / 8)
                               : reinterpret_cast<uint64_t *>(storage + blockDim.x / warp_size);
    pass_group threads{{}, memory, bytes, SPILLED, storage, 0, queue};
    if (threadIdx.x == 0) {
        storage->long_lists_ever = 0;
    }
    queue.for_each<block::size>([&](uint64_t index) {
        uint32_t task = tasks[index];
        run_task(PASS, &columns, &threads, batch.first + task, batch.tables[task]);
    });
    if constexpr (PASS == PASS_5_CYCLE_TOTAL || PASS == PASS_PAIR_TOTALS) {
#pragma unroll
        for (unsigned i = 0; i < GROUP_TOTALS; i++) {
            warp_add_to(pass_totals(PASS, &columns) + i, threads.totals[i]);
        }
    }
}

using pass_kernel = decltype(&run_groups<PASS_TRIANGLES, false>);

template <size_t... PASSES>
pass_kernel kernel_of(graphlet_pass pass, bool spilled, std::index_sequence<PASSES...> /*all*/)
{
    const std::array<pass_kernel, PASS_COUNT> shared{
        run_groups<static_cast<graphlet_pass>(PASSES), false>...};
    const std::array<pass_kernel, PASS_COUNT> global{run_groups<static_cast<graphlet_pass>(PASSES), true>...};
    return spilled ? global[pass] : shared[pass];
}

pass_kernel kernel_of(graphlet_pass pass, bool spilled)
{
    return kernel_of(pass, spilled, std::make_index_sequence<PASS_COUNT>{});
}

launch_shape class_shape(unsigned index, uint64_t scratch_bytes)
{
    unsigned threads = class_threads[index];
    return {threads, 1, static_cast<unsigned>(threads / warp_size * sizeof(walk_storage) + scratch_bytes),
            index ? 1U : 8U};
}

class_limits fit_limits(const cuda_device &device, graphlet_pass pass)
{
    class_limits limits{};
    for (unsigned index = 0; index < shared_classes; index++) {
        launch_shape shape = class_shape(index, 0);
        unsigned bytes = shared_bytes_per_group(
            device, reinterpret_cast<const void *>(kernel_of(pass, false)), shape, resident_threads);
        limits.bytes[index] = bytes - min_u32(bytes, shape.shared_bytes_per_group);
        limits.steps[index] =
            index + 1 < shared_classes ? shape.block_threads * steps_per_thread : UINT64_MAX;
    }
    return limits;
}

void run_batch(cuda_graph &graph, const char *stage, graphlet_pass pass, const graphlet_columns &columns,
               const task_batch &batch, const batch_summary &summary, const class_limits &limits)
{
    buffer<uint64_t> spilled;
    concurrent_kernels kernels(graph, stage);
    for (unsigned index = class_count; index--;) {
        bool spills = index == spilled_class;
        uint64_t bytes = spills ? summary.most_spilled_bytes : limits.bytes[index];
        launch_shape shape = class_shape(index, spills ? 0 : bytes);
        if (spills && summary.counts[index]) {
            uint64_t blocks = min_u64(summary.counts[index], graph.device.description.multiprocessors);
            shape.most_blocks = max_u64(1, min_u64(blocks, graph.memory.largest_block(0.25) / bytes));
            spilled = buffer<uint64_t>(graph.memory, shape.most_blocks * bytes / 8, residence::prefer_device);
        }
        kernels.launch(kernel_of(pass, spills), shape, summary.counts[index], columns, batch,
                       batch.lists + uint64_t{index} * batch.count, bytes, spilled.data());
    }
    auto all = static_cast<double>(pass_task_count(pass, &columns.graph));
    kernels.wait(static_cast<double>(batch.first) / all,
                 static_cast<double>(batch.first + batch.count) / all);
}

gmine_status run_pass(gmine_graph *graph, const char *stage, graphlet_pass pass,
                      const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        constexpr uint64_t table_words = sizeof(table_size) / 4;
        constexpr uint64_t task_words = table_words + class_count;
        uint64_t task_count = pass_task_count(pass, &columns->graph);
        uint64_t capacity = min_u64(
            task_count, std::clamp<uint64_t>(g.memory.largest_block(0.25) / 4 / task_words, 256, 1 << 21));
        buffer<uint32_t> words(g.memory, capacity * task_words, residence::prefer_device);
        buffer<batch_summary> summary(g.memory, 1);
        class_limits limits = fit_limits(g.device, pass);
        for (uint64_t first = 0; first < task_count; first += capacity) {
            task_batch batch{first, static_cast<uint32_t>(min_u64(capacity, task_count - first)),
                             reinterpret_cast<table_size *>(words.data()),
                             words.data() + capacity * table_words, summary.data()};
            summary.fill_bytes(0);
            classify_tasks<<<divide_up(batch.count, measuring_threads), measuring_threads, 0,
                             g.device.stream>>>(pass, *columns, batch, limits);
            check_launch();
            run_batch(g, stage, pass, *columns, batch, summary.read(0), limits);
        }
    });
}

constexpr unsigned stepping_threads = 128;

// A task is one item for each thread.
__global__ void take_steps(task_queue queue, graphlet_step step, uint64_t item_count,
                           const __grid_constant__ graphlet_columns columns)
{
    queue.for_each<stepping_threads>([&](uint64_t task) {
        uint64_t item = task * stepping_threads + threadIdx.x;
        if (item < item_count) {
            take_step(step, &columns, item);
        }
    });
}

const preloaded_kernels preloaded(take_steps);

gmine_status run_step(gmine_graph *graph, const char *stage, graphlet_step step, uint64_t item_count,
                      const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        concurrent_kernels kernels(g, stage);
        kernels.launch(take_steps, launch_shape::of<stepping_threads>(0, 8),
                       divide_up(item_count, stepping_threads), step, item_count, *columns);
        kernels.wait();
    });
}

csr_view view(const gmine_graph *graph)
{
    return graph->cuda->view;
}

uint64_t bytes_left(const gmine_graph *graph)
{
    return graph->cuda->memory.bytes_left();
}

gmine_status clear(gmine_graph *graph, void *block, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        check(cudaMemsetAsync(block, 0, bytes, g.device.stream), "clearing an array");
    });
}

gmine_status allocate_zeroed(gmine_graph *graph, uint64_t bytes, void **block)
{
    RETURN_IF_FAILED(with_cuda_graph(
        graph, [&](cuda_graph &g) { *block = g.memory.allocate(bytes, residence::prefer_device); }));
    return clear(graph, *block, bytes);
}

void release(gmine_graph *graph, void *block)
{
    if (block) {
        current_device scope(graph->cuda->device);
        graph->cuda->memory.release(block);
    }
}

gmine_status to_host(gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { download(g.device, target, source, bytes); });
}

gmine_status from_host(gmine_graph *graph, void *target, const void *source, uint64_t bytes)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { upload(g.device, target, {{source, bytes}}); });
}

gmine_status sum_counts(gmine_graph *graph, const uint32_t *values, uint64_t count, uint64_t *sums)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) { exclusive_sums(g.memory, values, count, sums); });
}

} // namespace
} // namespace gmine

extern "C" const graphlet_operators cuda_graphlets{
    gmine::view,    gmine::bytes_left, gmine::allocate_zeroed, gmine::release,  gmine::clear,
    gmine::to_host, gmine::from_host,  gmine::sum_counts,      gmine::run_pass, gmine::run_step};
