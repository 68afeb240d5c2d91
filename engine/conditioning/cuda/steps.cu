// The steps of conditioning on a GPU, with one task to a thread.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/conditioning/part_walk.h"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{
namespace
{

__global__ void take_part_tasks(task_queue queue, const __grid_constant__ part_step step)
{
    pass_group group{};
    group.queue = queue;
    queue.for_each<warp_size>([&](uint64_t claimed) {
        uint64_t task = claimed * warp_size + lane_id();
        if (task < tasks_of_step(&step)) {
            take_part_task(&step, &group, task);
        }
    });
}

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_part_step(const gmine_graph *graph, const part_step *plan, work_unit work,
                                result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        concurrent_kernels kernels(g.memory, conditioning_stage);
        kernels.launch(take_part_tasks, shape_of<warp_size>(0), divide_up(tasks_of_step(plan), warp_size),
                       *plan);
        kernels.wait(work);
    });
}
