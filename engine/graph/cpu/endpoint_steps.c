/* The steps of endpoint lists on the CPU. */
#include "engine/graph/stream/endpoint_lists.h"
#include "engine/runtime/passes/cpu_passes.h"

static void take_items(const void *plan, uint64_t first, uint64_t end)
{
    for (uint64_t item = first; item < end; item++) {
        take_endpoint_step(plan, item);
    }
}

gmine_status cpu_run_endpoint_step(const gmine_graph *graph, const endpoint_plan *plan, work_unit work,
                                   result_sink sink)
{
    (void)graph, (void)sink;
    return run_steps(work, "sorting lists", plan->item_count, LIGHT_ITEMS_PER_THREAD, take_items, plan);
}
