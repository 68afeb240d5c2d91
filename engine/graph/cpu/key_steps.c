/* The steps of building in pieces on the CPU. */
#include "engine/graph/pieces/key_steps.h"

#include <stdlib.h>

#include "engine/runtime/passes/cpu_passes.h"

typedef struct {
    key_step step;
    const key_plan *plan;
} key_job;

static void take_items(const void *shared, uint64_t first, uint64_t end)
{
    const key_job *job = shared;
    for (uint64_t item = first; item < end; item++) {
        take_key_step(job->step, job->plan, item);
    }
}

static int compare_keys(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

gmine_status cpu_run_key_step(const gmine_graph *graph, key_step step, work_unit work, key_plan *plan)
{
    (void)graph;
    if (step == SORT_KEYS) {
        qsort(plan->keys, plan->count, sizeof *plan->keys, compare_keys);
    } else if (step == DROP_REPEATS) {
        uint64_t kept = 0;
        for (uint64_t i = 0; i < plan->count; i++) {
            plan->spare[kept] = plan->keys[i];
            kept += !i || plan->keys[i] != plan->keys[i - 1];
        }
        plan->count = kept;
    } else {
        return run_steps(work, BUILD_STAGE, key_step_items(step, plan), LIGHT_ITEMS_PER_THREAD, take_items,
                         &(key_job){step, plan});
    }
    return GMINE_OK;
}
