// The steps of building in pieces on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graph/pieces/key_steps.h"
#include "prims/cuda/device_algorithms.cuh"

namespace gmine
{
namespace
{

struct building_step {
    key_step step;
    key_plan plan;

    __device__ void take(uint64_t item) const { take_key_step(step, &plan, item); }
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_key_step(const gmine_graph *graph, key_step step, work_unit work, key_plan *plan)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        if (step == DROP_REPEATS) {
            plan->count = unique_keys(g.memory, plan->keys, plan->count, plan->spare);
        } else if (step != SORT_KEYS) {
            run_steps(g.memory, work, BUILD_STAGE, key_step_items(step, plan), building_step{step, *plan});
        } else if (sort_keys(g.memory, {plan->keys, plan->spare}, plan->count, 0,
                             plan->first_bits + plan->second_bits + plan->direction_bits)) {
            exchange_keys(plan);
        }
    });
}
