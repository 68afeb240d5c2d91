// The steps of endpoint lists on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graph/stream/endpoint_lists.h"
#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

struct list_step {
    endpoint_plan plan;

    __device__ void take(uint64_t item) const { take_endpoint_step(&plan, item); }
};

const preloaded_kernels preloaded(passes::take_steps<list_step>);

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_endpoint_step(const gmine_graph *graph, const endpoint_plan *plan, work_unit work,
                                    result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_steps(g.memory, work, "sorting lists", plan->item_count, list_step{*plan});
    });
}
