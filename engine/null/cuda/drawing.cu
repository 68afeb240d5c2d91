// A block draws one null graph at a time, and takes a window of its steps at once.
//
// Limits: every step reads and writes a few random places of device memory, and their rate bounds it. One
// graph gets one block, so a few large ones leave most of the card idle.
#include <algorithm>
#include <cmath>

#include "engine/graph/cuda/graph.cuh"
#include "engine/null/cuda/step_window.cuh"
#include "engine/null/drawing.h"
#include "engine/runtime/cuda/tasks.cuh"

namespace gmine
{
namespace
{

// A link's place is known by the link that it holds, so links are the only keys.
struct swap_step {
    static_assert(2 * MOST_MOVED <= step_window::most_changes);

    link_swap swap;

    template <class Visit>
    __device__ void for_each_read(Visit visit) const
    {
#pragma unroll
        for (unsigned i = 0; i < MOST_MOVED; i++) {
            if (i < swap.proposed.count) {
                visit(edge_order_ends(swap.links[i]));
                visit(swap.keys[i].ends);
            } else if (swap.has_sought_third) {
                visit(edge_order_ends(swap.links[i]));
            }
        }
    }

    template <class Visit>
    __device__ void for_each_changed(Visit visit) const
    {
        if (swap.is_allowed) {
            for_each_read(visit);
        }
    }
};

struct link_step {
    packed_edge key;
    bool is_free;

    template <class Visit>
    __device__ void for_each_read(Visit visit) const
    {
        visit(key);
    }

    template <class Visit>
    __device__ void for_each_changed(Visit visit) const
    {
        if (is_free) {
            visit(key);
        }
    }
};

// Ends a window. Returns whether to stop.
__device__ bool sync_and_poll(task_queue queue, uint32_t &windows)
{
    constexpr unsigned windows_between_polls = 256;
    return __syncthreads_or(++windows % windows_between_polls == 0 && threadIdx.x == 0 && queue.stopped());
}

// The block must be synchronised before.
__device__ void clear_table(const link_set &set)
{
    for (uint64_t bucket = threadIdx.x; bucket < set.bucket_count; bucket += blockDim.x) {
        set.buckets[bucket] = {};
    }
    __syncthreads();
}

__device__ void renew_table(const link_set &set)
{
    clear_table(set);
    for (uint64_t place = threadIdx.x; place < set.link_count; place += blockDim.x) {
        enter_link(&set, place, key_of_link(&set, set.links[place]));
    }
    __syncthreads();
}

__device__ void run_chain(task_queue queue, const drawing_plan &plan, uint64_t sample, const link_set &set)
{
    const null_model &model = plan.model;
    for (uint64_t place = threadIdx.x; place < model.count; place += blockDim.x) {
        set.links[place] = model.links[place];
    }
    uint64_t start = chain_start(plan.seed, sample);
    uint64_t changes = 0;
    uint32_t windows = 0;
    for (uint64_t taken = 0, end = 0; !sync_and_poll(queue, windows) && taken < steps_of_chain(&model);) {
        if (taken == end) {
            end = end_of_stretch(&model, taken);
            renew_table(set);
        }
        swap_step step;
        link_swap &swap = step.swap;
        swap.proposed = propose_swap(&model, start, taken + threadIdx.x);
        find_links(&model, &set, &swap);
        judge_swap(&model, &set, &swap, swap.proposed.count);
        uint64_t settled = min_u64(step_window::settled_steps(step), end - taken);
        if (threadIdx.x < settled && swap.is_allowed) {
            make_swap(&set, &swap, swap.proposed.count);
            changes += swap.is_new;
        }
        taken += settled;
    }
    atomic_add_u64(plan.changes, changes);
}

__device__ void place_links_anywhere(task_queue queue, const drawing_plan &plan, uint64_t sample,
                                     const link_set &set)
{
    __shared__ uint32_t placed_by_warp[step_window::most_steps / warp_size];
    clear_table(set);
    random_draws draws = draws_of_sample(plan.seed, sample);
    uint64_t links = links_of_model(&plan.model);
    uint32_t windows = 0;
    for (uint64_t taken = 0, placed = 0; !sync_and_poll(queue, windows) && placed < links;) {
        packed_edge ends = propose_link(&plan.model, draws, taken + threadIdx.x);
        link_step step{ends_as_told_apart(&set, ends), is_free_pair(&set, ends)};
        unsigned settled = step_window::settled_steps(step);
        bool places = threadIdx.x < settled && step.is_free;
        unsigned placing = __ballot_sync(all_lanes, places);
        if (lane_id() == 0) {
            placed_by_warp[warp_id()] = __popc(placing);
        }
        uint64_t place = placed + __popc(placing & lanes_below());
        placed += __syncthreads_count(places);
        place += sum_of_lanes(lane_id() < warp_id() ? placed_by_warp[lane_id()] : 0);
        if (places && place < links) {
            put_link(&set, place, ends, key_of_link(&set, ends));
        }
        taken += settled;
    }
}

template <bool IS_CHAIN>
__global__ void __launch_bounds__(step_window::most_steps, 2)
    draw_graphs(task_queue queue, const __grid_constant__ drawing_plan plan, uint64_t *scratch)
{
    uint64_t links = links_of_model(&plan.model);
    const link_set set = link_set_in(scratch + blockIdx.x * link_set_words(links), links,
                                     !IS_CHAIN && links_are_arcs(&plan.model));
    queue.for_each<step_window::most_steps>([&](uint64_t index) {
        (IS_CHAIN ? run_chain : place_links_anywhere)(queue, plan, sample_of(&plan, index), set);
        for (uint64_t row = threadIdx.x; row < rows_of_model(&plan.model); row += blockDim.x) {
            write_row(&plan, &set, index, row);
        }
    });
}

// Of so many steps, two usually meet.
unsigned steps_in_a_window(uint64_t links)
{
    auto steps = static_cast<uint64_t>(std::sqrt(static_cast<double>(links)) / 2);
    return 1U << bit_width(std::clamp<uint64_t>(steps, warp_size, step_window::most_steps) / 2);
}

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_draw_graphs(const gmine_graph *graph, const drawing_plan *plan, work_unit work)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        uint64_t links = links_of_model(&plan->model);
        unsigned threads = steps_in_a_window(links);
        uint64_t resident =
            uint64_t{2} * step_window::most_steps / threads * g.device.description.multiprocessors;
        launch_shape shape{threads, 1, threads * step_window::bytes_per_step};
        buffer<uint32_t> scratch = scratch_for_blocks(g.memory, shape, min_u64(plan->count, resident),
                                                      link_set_words(links) * sizeof(uint64_t));
        concurrent_kernels kernels(g.memory, null_graph_stage);
        kernels.launch(plan->model.kind == NULL_EDGES ? draw_graphs<false> : draw_graphs<true>, shape,
                       plan->count, *plan, reinterpret_cast<uint64_t *>(scratch.data()));
        kernels.wait(work);
    });
}
