// The passes and the steps of streamed formulas on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/streamed/column_steps.h"
#include "engine/graphlet/streamed/link_steps.h"
#include "engine/graphlet/streamed/wedges/wedge_passes.h"

namespace gmine
{
namespace
{

template <unsigned NUMBER>
struct wedge_kernel {
    static constexpr auto pass = static_cast<wedge_pass>(NUMBER);
    wedge_plan plan;
    count_total *totals;

    __device__ task_size measure(uint64_t root) const { return measure_wedges(pass, &plan, root); }
    __device__ void run(pass_group *group, uint64_t root, table_size size) const
    {
        run_wedges(pass, &plan, group, root, size);
    }
    __device__ void finish(const pass_group &group) const
    {
        warp_add_to(totals, group.totals[0]);
        if constexpr (pass == WEDGES_OF_5_CYCLES) {
            warp_add_to(totals + 1, group.totals[1]);
        }
    }
};

struct streamed_step {
    column_step_plan plan;

    __device__ void take(uint64_t item, count128 *total) const { take_column_step(&plan, item, total); }
};

struct streamed_link_step {
    link_step_plan plan;

    __device__ void take(uint64_t item) const { take_link_step(&plan, item); }
};

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_wedge_pass(const gmine_graph *graph, const wedge_plan *plan, work_unit work,
                                 result_sink sink)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        device_totals totals(g.memory, GROUP_TOTALS);
        with_constant<WEDGE_PASS_COUNT>(plan->pass, [&](auto number) {
            run_pass(g.memory, work, wedge_stage(plan), plan->roots.first[BY_VERTEX],
                     plan->roots.end[BY_VERTEX], wedge_kernel<number>{*plan, totals.data()});
        });
        totals.give_to(sink);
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

gmine_status cuda_run_link_step(const gmine_graph *graph, const link_step_plan *plan, work_unit work,
                                result_sink /*sink*/)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_steps(g.memory, work, pass_stage(PASS_COMMON_NEIGHBOURS), plan->columns.range.arc_count,
                  streamed_link_step{*plan});
    });
}
