#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/expand/sibling_pass.h"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{
namespace
{

struct sibling_kernel {
    sibling_plan plan;

    __device__ task_size measure(uint64_t row) const { return measure_siblings(&plan, row); }

    __device__ void run(pass_group *group, uint64_t row, table_size size) const
    {
        count_siblings_of(&plan, group, row, size);
    }

    __device__ static void finish(const pass_group & /*group*/) {}
};

} // namespace
} // namespace gmine

gmine_status cuda_count_sibling_pairs(const gmine_graph *graph, const sibling_plan *plan, work_unit work,
                                      result_sink /*sink*/)
{
    return gmine::with_cuda_graph(graph, [&](cuda_graph &g) {
        gmine::run_pass(g.memory, work, "expanding", 0, plan->row_count, gmine::sibling_kernel{*plan});
    });
}
