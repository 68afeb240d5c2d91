// The pass and the steps of streamed formulas on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/streamed/column_steps.h"
#include "engine/graphlet/streamed/wedge_pass.h"

namespace gmine
{
namespace
{

struct wedge_kernel {
    wedge_plan plan;
    count_total *total;

    __device__ task_size measure(uint64_t root) const { return measure_wedges(&plan, root); }
    __device__ void run(pass_group *group, uint64_t root, table_size size) const
    {
        run_wedges(&plan, group, root, size);
    }
    __device__ void finish(const pass_group &group) const { warp_add_to(total, group.totals[0]); }
};

struct streamed_step {
    column_step_plan plan;

    __device__ void take(uint64_t item, count128 *total) const { take_column_step(&plan, item, total); }
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_wedge_pass(const gmine_graph *graph, const wedge_plan *plan, work_unit work,
                                 result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_totals total(g.memory, 1);
        run_pass(g.memory, work, biclique_stage(plan->centres), plan->roots.first[BY_VERTEX],
                 plan->roots.end[BY_VERTEX], wedge_kernel{*plan, total.data()});
        total.give_to(sink);
    });
}

gmine_status cuda_run_column_step(const gmine_graph *graph, const column_step_plan *plan, work_unit work,
                                  result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_summing_steps<1>(g.memory, work, "summing over edges", plan->item_count, streamed_step{*plan},
                             sink);
    });
}
