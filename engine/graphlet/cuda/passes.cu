// Runs the graphlet passes with one block to a task.
//
// Work split: a batch of tasks is measured first. Each goes to the smallest class of block whose part of
// shared memory holds its table, and whose threads would not be too long about it.
//
// Limits: a task too large for shared memory gets its scratch in global memory, with as many blocks as the
// budget allows.
#include "engine/graphlet/cuda/pass_group.cuh"

#include <algorithm>

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/size_classes.cuh"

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

struct task_batch {
    uint64_t first;
    table_size *tables; // By task.
};

struct task_classifier {
    graphlet_pass pass;
    graphlet_columns columns;
    task_batch batch;
    class_limits limits;

    __device__ root_size operator()(uint32_t task) const
    {
        task_size size = measure_task(pass, &columns, batch.first + task);
        if (!size.steps) {
            return {no_class};
        }
        batch.tables[task] = size.table;
        uint8_t chosen = spilled_class;
#pragma unroll
        for (int index = shared_classes - 1; index >= 0; index--) {
            chosen = size.bytes <= limits.bytes[index] && size.steps <= limits.steps[index] ? index : chosen;
        }
        return {chosen, chosen == spilled_class ? size.bytes : 0};
    }
};

// Shared memory holds each warp's walk_storage and then, unless SPILLED, the thread group's scratch.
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

void run_batch(cuda_graph &graph, const task_classifier &tasks, uint32_t count, work_unit work)
{
    size_classes classes(graph.memory, count, work.roots, tasks, tasks.batch.first);
    launch_shape spilling = class_shape(spilled_class, 0);
    buffer<uint32_t> spilled =
        scratch_for_blocks(graph.memory, spilling,
                           min_u64(classes[spilled_class].count, graph.device.description.multiprocessors),
                           classes.most_scratch_bytes());
    concurrent_kernels kernels(graph.memory, pass_stage(tasks.pass));
    for (unsigned index = class_count; index--;) {
        bool spills = index == spilled_class;
        uint64_t bytes = spills ? classes.most_scratch_bytes() : tasks.limits.bytes[index];
        kernels.launch(kernel_of(tasks.pass, spills), spills ? spilling : class_shape(index, bytes),
                       classes[index].count, tasks.columns, tasks.batch, classes[index].roots, bytes,
                       reinterpret_cast<uint64_t *>(spilled.data()));
    }
    kernels.wait(work);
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

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                           const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        uint64_t task_count = pass_task_count(pass, &columns->graph);
        uint64_t fitting = g.memory.largest_block(0.125) / sizeof(table_size);
        buffer<table_size> tables(g.memory, min_u64(task_count, std::clamp<uint64_t>(fitting, 256, 1 << 21)),
                                  residence::prefer_device);
        task_classifier tasks{pass, *columns, {0, tables.data()}, fit_limits(g.device, pass)};
        for (uint64_t &first = tasks.batch.first; first < task_count; first += tables.size()) {
            uint32_t count = min_u64(tables.size(), task_count - first);
            run_batch(g, tasks, count,
                      work_step(work, static_cast<double>(first), static_cast<double>(first + count),
                                static_cast<double>(task_count)));
        }
    });
}

gmine_status cuda_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                           const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        concurrent_kernels kernels(g.memory, "summing over edges");
        kernels.launch(take_steps, shape_of<stepping_threads>(0, 8),
                       divide_up(plan.item_count, stepping_threads), plan.step, plan.item_count, *columns);
        kernels.wait(work);
    });
}
