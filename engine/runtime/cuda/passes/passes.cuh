// Runs a pass with one block to a task; and steps, in which a thread takes one item.
//
// A Pass is plain data with measure(number), run(group, number, size) and finish(group). A Step has
// take(item).
//
// Work split: a batch of tasks is measured first. Each goes to the smallest class of block whose part of
// shared memory holds its table, and whose threads would not be too long about it.
//
// Limits: a task too large for shared memory gets its scratch in global memory, with as many blocks as the
// budget allows.
#pragma once

#include <algorithm>

#include "engine/runtime/cuda/passes/pass_group.cuh"
#include "engine/runtime/cuda/size_classes.cuh"
#include "engine/runtime/cuda/totals.cuh"
#include "engine/runtime/passes/table_size.h"

namespace gmine
{
namespace passes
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

template <class Pass>
struct task_classifier {
    Pass pass;
    task_batch batch;
    class_limits limits;

    __device__ root_size operator()(uint32_t root) const
    {
        uint32_t task = root - static_cast<uint32_t>(batch.first);
        task_size size = pass.measure(batch.first + task);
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
template <class Pass, bool SPILLED>
__global__ void __launch_bounds__(resident_threads)
    run_groups(task_queue queue, const __grid_constant__ Pass pass, task_batch batch, const uint32_t *tasks,
               uint64_t bytes, uint64_t *spilled)
{
    using block = thread_group<resident_threads>;
    auto *storage = reinterpret_cast<walk_storage *>(block::shared_words(0));
    uint64_t *memory = SPILLED ? spilled + blockIdx.x * (bytes / 8)
                               : reinterpret_cast<uint64_t *>(storage + blockDim.x / warp_size);
    pass_group threads{{}, memory, bytes, SPILLED, blockIdx.x, storage, 0, queue};
    if (threadIdx.x == 0) {
        storage->long_lists_ever = 0;
    }
    queue.for_each<block::size>([&](uint64_t index) {
        uint32_t task = tasks[index] - static_cast<uint32_t>(batch.first);
        pass.run(&threads, batch.first + task, batch.tables[task]);
    });
    pass.finish(threads);
}

inline launch_shape class_shape(unsigned index, uint64_t scratch_bytes)
{
    unsigned threads = class_threads[index];
    return {threads, 1, static_cast<unsigned>(threads / warp_size * sizeof(walk_storage) + scratch_bytes),
            index ? 1U : 8U};
}

inline class_limits fit_limits(const cuda_device &device, const void *kernel)
{
    class_limits limits{};
    for (unsigned index = 0; index < shared_classes; index++) {
        launch_shape shape = class_shape(index, 0);
        unsigned bytes = shared_bytes_per_group(device, kernel, shape, resident_threads);
        limits.bytes[index] = bytes - min_u32(bytes, shape.shared_bytes_per_group);
        limits.steps[index] =
            index + 1 < shared_classes ? shape.block_threads * steps_per_thread : UINT64_MAX;
    }
    return limits;
}

template <class Pass>
void run_batch(device_memory &memory, const char *stage, const task_classifier<Pass> &tasks, uint32_t count,
               work_unit work)
{
    size_classes classes(memory, count, work.roots, tasks, tasks.batch.first);
    launch_shape spilling = class_shape(spilled_class, 0);
    buffer<uint32_t> spilled = scratch_for_blocks(
        memory, spilling, min_u64(classes[spilled_class].count, memory.device().description.multiprocessors),
        classes.most_scratch_bytes());
    concurrent_kernels kernels(memory, stage);
    for (unsigned index = class_count; index--;) {
        bool spills = index == spilled_class;
        uint64_t bytes = spills ? classes.most_scratch_bytes() : tasks.limits.bytes[index];
        kernels.launch(spills ? run_groups<Pass, true> : run_groups<Pass, false>,
                       spills ? spilling : class_shape(index, bytes), classes[index].count, tasks.pass,
                       tasks.batch, classes[index].roots, bytes,
                       reinterpret_cast<uint64_t *>(spilled.data()));
    }
    kernels.wait(work);
}

constexpr unsigned stepping_threads = 128;

// A task is one item for each thread.
template <class Step>
__global__ void take_steps(task_queue queue, uint64_t item_count, const __grid_constant__ Step step)
{
    queue.for_each<stepping_threads>([&](uint64_t task) {
        uint64_t item = task * stepping_threads + threadIdx.x;
        if (item < item_count) {
            step.take(item);
        }
    });
}

template <unsigned TOTALS, class Step>
__global__ void take_summing_steps(task_queue queue, uint64_t item_count, const __grid_constant__ Step step,
                                   count_total *totals)
{
    count128 sums[TOTALS] = {};
    queue.for_each<stepping_threads>([&](uint64_t task) {
        uint64_t item = task * stepping_threads + threadIdx.x;
        if (item < item_count) {
            step.take(item, sums);
        }
    });
#pragma unroll
    for (unsigned i = 0; i < TOTALS; i++) {
        warp_add_to(totals + i, sums[i]);
    }
}

} // namespace passes

// Takes the tasks from `first_task` up to `end_task` that are in the work's partition.
template <class Pass>
void run_pass(device_memory &memory, work_unit work, const char *stage, uint64_t first_task,
              uint64_t end_task, const Pass &pass)
{
    uint64_t task_count = end_task - first_task;
    uint64_t fitting = memory.largest_block(0.125) / sizeof(table_size);
    buffer<table_size> tables(memory, min_u64(task_count, std::clamp<uint64_t>(fitting, 256, 1 << 21)),
                              residence::prefer_device);
    passes::task_classifier<Pass> tasks{
        pass,
        {0, tables.data()},
        passes::fit_limits(memory.device(), reinterpret_cast<const void *>(passes::run_groups<Pass, false>))};
    for (uint64_t first = 0; first < task_count; first += tables.size()) {
        tasks.batch.first = first_task + first;
        uint32_t count = min_u64(tables.size(), task_count - first);
        passes::run_batch(memory, stage, tasks, count,
                          work_step(work, static_cast<double>(first), static_cast<double>(first + count),
                                    static_cast<double>(task_count)));
    }
}

// Takes every item.
template <class Step>
void run_steps(device_memory &memory, work_unit work, const char *stage, uint64_t item_count,
               const Step &step)
{
    concurrent_kernels kernels(memory, stage);
    kernels.launch(passes::take_steps<Step>, shape_of<passes::stepping_threads>(0, 8),
                   divide_up(item_count, passes::stepping_threads), item_count, step);
    kernels.wait(work);
}

// The same for a Step that has take(item, sums). Gives the sink those sums.
template <unsigned TOTALS, class Step>
void run_summing_steps(device_memory &memory, work_unit work, const char *stage, uint64_t item_count,
                       const Step &step, result_sink sink)
{
    device_totals totals(memory, TOTALS);
    concurrent_kernels kernels(memory, stage);
    kernels.launch(passes::take_summing_steps<TOTALS, Step>, shape_of<passes::stepping_threads>(0, 8),
                   divide_up(item_count, passes::stepping_threads), item_count, step, totals.data());
    kernels.wait(work);
    totals.give_to(sink);
}

// Calls visit(constant) with the one of the first COUNT numbers that is `chosen`, known when compiling.
template <unsigned COUNT, class Visit>
void with_constant(unsigned chosen, Visit visit)
{
    if (chosen == COUNT - 1) {
        visit(std::integral_constant<unsigned, COUNT - 1>{});
    } else if constexpr (COUNT > 1) {
        with_constant<COUNT - 1>(chosen, visit);
    }
}

} // namespace gmine
