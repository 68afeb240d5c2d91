// The temporal steps on a GPU. A warp claims a batch, whose items its threads take in turn. In a search each
// thread claims its own tasks, since those differ too much for a warp to wait for its slowest.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/temporal/steps.h"

namespace gmine
{
namespace
{

// With no `own_bytes`, terms go straight to the step's counters.
template <step_kind KIND>
__device__ __forceinline__ void take_batches(task_queue queue, const temporal_step &step,
                                             uint32_t batch_items, uint64_t *own_row, uint64_t own_bytes)
{
    pass_group group{};
    group.memory = own_row;
    group.bytes = own_bytes;
    group.queue = queue;
    group.number = blockIdx.x;
    queue.for_each<warp_size>([&](uint64_t batch) {
        take_temporal_batch(&step, KIND, &group, batch, batch_items, lane_id(), warp_size);
        __syncwarp();
    });
}

template <step_kind KIND>
__global__ void take_temporal_batches(task_queue queue, const __grid_constant__ temporal_step step,
                                      uint32_t batch_items)
{
    take_batches<KIND>(queue, step, batch_items, nullptr, 0);
}

// Stars have so many terms that adding them up in each thread first is faster. Triangles do not.
__global__ void total_stars(task_queue queue, const __grid_constant__ temporal_step step,
                            uint32_t batch_items)
{
    uint64_t own_row[MOTIF_COUNT] = {};
    take_batches<COUNT_STARS>(queue, step, batch_items, own_row, sizeof own_row);
    for (unsigned motif = 0; motif < MOTIF_COUNT; motif++) {
        uint64_t sum = lanes_sum<warp_size>(own_row[motif]);
        row_counters_add(&step.counters, blockIdx.x % step.spread_rows, motif, lane_id() ? 0 : sum);
    }
}

__global__ void match_temporal_tasks(task_queue queue, const __grid_constant__ temporal_step step)
{
    pass_group group{};
    group.queue = queue;
    group.number = blockIdx.x;
    match_events(&step, &group, &queue.counter->claimed, queue.count);
}

const preloaded_kernels preloaded(take_temporal_batches<BOUND_EVENTS>);

template <size_t... KINDS>
auto kernel_for(const temporal_step &step, std::index_sequence<KINDS...> /*all*/)
{
    return step.kind == COUNT_STARS && may_have_own_rows(&step)
               ? total_stars
               : std::array{take_temporal_batches<static_cast<step_kind>(KINDS)>...}[step.kind];
}

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_temporal_step(const gmine_graph *graph, const temporal_step *step, work_unit work)
{
    // Long batches even out the threads of a warp, but there must be enough to go round.
    constexpr uint64_t wanted_batches = 1 << 15;
    constexpr uint64_t most_items_per_thread = 16;
    auto batch_items = static_cast<uint32_t>(
        warp_size * min_u64(step->item_count / (wanted_batches * warp_size) + 1, most_items_per_thread));
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        concurrent_kernels kernels(g.memory, temporal_stage);
        if (step->kind == MATCH_EVENTS) {
            kernels.launch(match_temporal_tasks, shape_of<warp_size>(0), step->item_count, *step);
        } else {
            kernels.launch(kernel_for(*step, std::make_index_sequence<MATCH_EVENTS>()),
                           shape_of<warp_size>(0), divide_up(step->item_count, batch_items), *step,
                           batch_items);
        }
        kernels.wait(work);
    });
}
