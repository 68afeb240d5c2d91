// The steps of streamed cliques on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/clique/cuda/range_joins.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

struct edge_step {
    clique_step_plan plan;

    __device__ void take(uint64_t item, count128 *sums) const { take_clique_step(&plan, item, sums); }
};

const preloaded_kernels preloaded(passes::take_summing_steps<SMALL_CLIQUE_COUNTS, edge_step>);

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_clique_step(const gmine_graph *graph, const clique_step_plan *plan, work_unit work,
                                  result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        // The kernels of a join go root by root, which a partition of the probed edges would not shorten.
        if (!is_join(plan) || (plan->step == JOIN_ONTO_PROBED && !partition_is_whole(plan->owners))) {
            run_summing_steps<SMALL_CLIQUE_COUNTS>(g.memory, work, "counting triangles",
                                                   clique_step_items(plan), edge_step{*plan}, sink);
        } else if (plan->step == JOIN_INTO_MATRICES) {
            join_into_matrices(g, *plan, work);
        } else {
            join_and_count(g, *plan, work, sink);
        }
    });
}
