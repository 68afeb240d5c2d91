// The pass of closed walks on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/passes/closed_walks.h"

namespace gmine
{
namespace
{

struct closed_walk_pass {
    closed_walk_plan plan;
    count_total *total;

    __device__ task_size measure(uint64_t root) const { return measure_closed_walks(&plan.graph, root); }
    __device__ void run(pass_group *group, uint64_t root, table_size size) const
    {
        count_closed_walks_at(&plan, group, root, size);
    }
    __device__ void finish(const pass_group &group) const { warp_add_to(total, group.totals[0]); }
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_count_closed_walks(const gmine_graph *graph, const closed_walk_plan *plan, work_unit work,
                                     result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_totals total(g.memory, 1);
        run_pass(g.memory, work, closed_walk_stage, 0, g.facts.vertex_count,
                 closed_walk_pass{*plan, total.data()});
        total.give_to(sink);
    });
}
