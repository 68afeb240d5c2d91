#include "engine/packed/packed_counters.h"
#include "engine/runtime/passes/cpu_passes.h"

enum { RUNS_PER_THREAD = 1024 };

static void drain_runs(const void *drain, uint64_t first, uint64_t end)
{
    for (uint64_t run = first; run < end; run++) {
        drain_run(drain, run);
    }
}

gmine_status cpu_drain_counters(const gmine_graph *graph, const counter_drain *plan, work_unit work,
                                result_sink sink)
{
    (void)graph, (void)sink;
    return run_steps(work, "sorting patterns", divide_up(plan->end_slot - plan->first_slot, plan->run_slots),
                     RUNS_PER_THREAD, drain_runs, plan);
}
