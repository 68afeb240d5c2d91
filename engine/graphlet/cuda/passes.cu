// The graphlet passes on a GPU.
#include "engine/runtime/cuda/passes/passes.cuh"

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/passes/passes.h"
#include "engine/graphlet/passes/steps.h"
#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

template <unsigned NUMBER>
struct column_pass {
    static constexpr auto pass = static_cast<graphlet_pass>(NUMBER);
    graphlet_columns columns;

    __device__ task_size measure(uint64_t number) const { return measure_task(pass, &columns, number); }

    __device__ void run(pass_group *group, uint64_t number, table_size size) const
    {
        run_task(pass, &columns, group, number, size);
    }

    __device__ void finish(const pass_group &group) const
    {
#pragma unroll
        for (unsigned i = 0; i < GROUP_TOTALS; i++) {
            if (pass == PASS_5_CYCLE_TOTAL || pass == PASS_PAIR_TOTALS || pass == PASS_LINKS) {
                warp_add_to(pass_totals(pass, &columns) + i, group.totals[i]);
            }
        }
    }
};

struct column_step {
    graphlet_step step;
    graphlet_columns columns;

    __device__ void take(uint64_t item) const { take_step(step, &columns, item); }
};

const preloaded_kernels preloaded(passes::take_steps<column_step>);

} // namespace
} // namespace gmine

using namespace gmine;

gmine_status cuda_run_pass(const gmine_graph *graph, graphlet_pass pass, work_unit work,
                           const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        with_constant<PASS_COUNT>(pass, [&](auto number) {
            run_pass(g.memory, work, pass_stage(pass), columns->range.first_arc,
                     columns->range.first_arc + pass_task_count(pass, columns),
                     column_pass<number>{*columns});
        });
    });
}

gmine_status cuda_run_step(const gmine_graph *graph, step_plan plan, work_unit work,
                           const graphlet_columns *columns)
{
    return with_cuda_graph(graph, [&](cuda_graph &g) {
        run_steps(g.memory, work, "summing over edges", plan.item_count, column_step{plan.step, *columns});
    });
}
