// The backtracker on a GPU.
//
// Work split: to count or list, a warp is a worker. Its first lane searches, and the others help with the
// lists. For support, a thread has one word of one pattern's domain, so 32 candidates, and a launch has a
// whole batch of patterns.
#include "engine/graph/cuda/graph.cuh"
#include "engine/match/cuda/warp_selection.cuh"
#include "engine/match/search/searches.h"
#include "engine/match/search/work_sharing.h"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

constexpr unsigned workers_per_multiprocessor = 16;
constexpr unsigned worker_block_threads = thread_group<warp_size>::block_threads;

template <search_goal GOAL>
__global__ void __launch_bounds__(worker_block_threads,
                                  workers_per_multiprocessor *warp_size / worker_block_threads)
    serve_workers(task_queue queue, const __grid_constant__ search_plan plan)
{
    constexpr unsigned turns_between_looks = 32;
    constexpr unsigned nap_nanoseconds = 1000;
    queue.for_each<warp_size>([&](uint64_t worker) {
        if (lane_id()) {
            while (select_by_warp({}).was_asked) {
            }
            return;
        }
        backtracker b = enter_search(&plan, worker);
        for (unsigned turns = 1; turns % turns_between_looks || !queue.stopped(); turns++) {
            turn_outcome turn = take_turn(&b, GOAL);
            if (turn == TURN_LEFT) {
                break;
            }
            if (turn == TURN_WAITED) {
                __nanosleep(nap_nanoseconds);
            }
        }
        select_by_warp({});
    });
}

const preloaded_kernels preloaded(serve_workers<GOAL_COUNT>);

// The frames lie in local memory, which CUDA sets aside for every thread that the GPU can hold.
template <unsigned SIZE>
__global__ void search_words(task_queue queue, const __grid_constant__ support_round round)
{
    constexpr unsigned steps_between_looks = 1024;
    queue.for_each<warp_size>([&](uint64_t task) {
        search_frame frames[SIZE];
        uint32_t images[SIZE];
        word_search state;
        state.b.frames = frames;
        state.b.images = images;
        uint64_t word = task * warp_size + lane_id();
        bool busy = word < round.word_count;
        if (busy) {
            word_search_start(&state, &round, word);
        }
        for (unsigned steps = 1; __any_sync(all_lanes, busy); steps++) {
            busy = busy && word_search_step(&state) && (steps % steps_between_looks || !queue.stopped());
        }
    });
}

void search(cuda_graph &graph, const support_round &round, work_unit work)
{
    constexpr unsigned usual_size = 16;
    concurrent_kernels kernels(graph.memory, "finding frequent patterns");
    kernels.launch(round.largest_size <= usual_size ? search_words<usual_size> : search_words<MAX_QUERY_SIZE>,
                   shape_of<warp_size>(0), divide_up(round.word_count, warp_size), round);
    kernels.wait(work);
}

void count_found(cuda_graph &graph, const support_round &round, result_sink sink)
{
    buffer<count128> sizes(graph.memory, round.role_count, residence::prefer_device);
    for_each_index(graph.device.stream, round.role_count,
                   [found = round.bits.found, roles = round.roles, out = sizes.data()] __device__(
                       uint64_t i) { out[i] = domain_size(found, &roles[i].range); });
    sizes.copy_to(sink.counts, round.role_count);
}

} // namespace
} // namespace gmine

using namespace gmine;

search_budget cuda_search_budget(const gmine_graph *graph)
{
    constexpr uint32_t steps_per_turn = 8;
    return {graph->placement->cuda->device.description.multiprocessors * workers_per_multiprocessor,
            steps_per_turn, 1U << 20, 1U << 24};
}

gmine_status cuda_advance_search(const gmine_graph *graph, const search_plan *plan, work_unit work,
                                 result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        concurrent_kernels kernels(g.memory, "searching");
        kernels.launch(plan->goal == GOAL_COUNT ? serve_workers<GOAL_COUNT> : serve_workers<GOAL_LIST>,
                       shape_of<warp_size>(0), plan->worker_count, *plan);
        kernels.wait(work);
    });
}

gmine_status cuda_search_supports(const gmine_graph *graph, const support_round *plan, work_unit work,
                                  result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        search(g, *plan, work);
        count_found(g, *plan, sink);
    });
}
