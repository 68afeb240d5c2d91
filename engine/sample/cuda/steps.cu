// The steps of sampling on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/sample/census/tree_steps.h"
#include "engine/sample/paths/path_steps.h"

namespace gmine
{
namespace
{

struct tree_item {
    tree_plan plan;

    __device__ void take(uint64_t item) const { take_tree_step(&plan, item, blockIdx.x); }
};

struct path_item {
    path_plan plan;

    __device__ void take(uint64_t item) const { follow_path(&plan, item); }
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_tree_step(const gmine_graph *graph, const tree_plan *plan, work_unit work,
                                result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_steps(g.memory, work, "sampling", plan->item_count, tree_item{*plan});
    });
}

gmine_status cuda_follow_paths(const gmine_graph *graph, const path_plan *plan, work_unit work,
                               result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_steps(g.memory, work, "sampling", plan->item_count, path_item{*plan});
    });
}
