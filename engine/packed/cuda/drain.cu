#include "engine/graph/cuda/graph.cuh"
#include "engine/packed/packed_counters.h"
#include "prims/cuda/for_each_index.cuh"

namespace gmine
{
namespace
{

void drain_on_device(cuda_graph &graph, const counter_drain &drain)
{
    for_each_index(graph.device.stream, divide_up(drain.end_slot - drain.first_slot, drain.run_slots),
                   [drain] __device__(uint64_t run) { drain_run(&drain, run); });
}

} // namespace
} // namespace gmine

gmine_status cuda_drain_counters(const gmine_graph *graph, const counter_drain *plan, work_unit work,
                                 result_sink /*sink*/)
{
    RETURN_IF_FAILED(work_progress(work, "sorting patterns", 0));
    return gmine::with_cuda_graph(graph, [&](cuda_graph &g) { gmine::drain_on_device(g, *plan); });
}
