// The typed passes on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/typed/passes/passes.h"

namespace gmine
{
namespace
{

template <unsigned NUMBER>
struct typed_kernel {
    static constexpr auto pass = static_cast<typed_pass>(NUMBER);
    typed_plan plan;

    __device__ task_size measure(uint64_t number) const { return measure_typed_task(pass, &plan, number); }

    __device__ void run(pass_group *group, uint64_t number, table_size size) const
    {
        run_typed_task(pass, &plan, group, number, size);
    }

    __device__ static void finish(const pass_group & /*group*/) {}
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_typed_pass(const gmine_graph *graph, const typed_plan *plan, work_unit work,
                                 result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        with_constant<TYPED_PASS_COUNT>(plan->pass, [&](auto number) {
            run_pass(g.memory, work, typed_stage(plan), plan->first_task, plan->end_task,
                     typed_kernel<number>{*plan});
        });
    });
}
