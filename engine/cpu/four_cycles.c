/* 4-cycles, each found once from its highest vertex u: any two paths u-v-w that stay below u and share
 * their end w close one. */
#include <string.h>

#include "cycle_operators.h"
#include "host_memory.h"
#include "tasks.h"

enum { ROOTS_PER_THREAD = 512, PREFETCH_DISTANCE = 4 };

typedef struct {
    gmine_graph *graph;
    count_total cycles;
} cycle_job;

/* `paths` counts by end vertex, and is clear before and after. Every list that is read holds the root, which
 * ends the loop over it. */
static count128 cycles_below(const graph_view *graph, uint32_t root, uint32_t *paths)
{
    const uint32_t *middles = graph->neighbours + graph->offsets[root];
    uint32_t middle_count = lower_degree_of(graph, root);
    if (middle_count < 2) {
        return 0;
    }
    count128 cycles = 0;
    uint64_t wedges = 0;
    for (uint32_t i = 0; i < middle_count; i++) {
        if (middle_count - i > PREFETCH_DISTANCE) {
            __builtin_prefetch(graph->neighbours + graph->offsets[middles[i + PREFETCH_DISTANCE]]);
        }
        const uint32_t *ends = graph->neighbours + graph->offsets[middles[i]];
        uint64_t closed = 0;
        for (; *ends < root; ends++, wedges++) {
            closed += paths[*ends]++;
        }
        cycles += closed;
    }
    if (wedges > root / 8) {
        memset(paths, 0, root * sizeof *paths);
        return cycles;
    }
    for (uint32_t i = 0; i < middle_count; i++) {
        for (const uint32_t *ends = graph->neighbours + graph->offsets[middles[i]]; *ends < root; ends++) {
            paths[*ends] = 0;
        }
    }
    return cycles;
}

static gmine_status root_worker(task_claim *claim, void *shared)
{
    cycle_job *job = shared;
    uint32_t *paths = NULL;
    RETURN_IF_FAILED(HOST_ALLOCATE(job->graph->context, paths, job->graph->facts.vertex_count));
    count128 cycles = 0;
    for (uint64_t root = 0; next_root(claim, &root);) {
        cycles += cycles_below(&job->graph->host, (uint32_t)root, paths);
    }
    count_atomic_add(&job->cycles, cycles);
    host_free(paths);
    return GMINE_OK;
}

static gmine_status count_four_cycles(gmine_graph *graph, count128 *cycles)
{
    cycle_job job = {.graph = graph};
    RETURN_IF_FAILED(run_tasks(graph->context, "counting 4-cycles", graph->facts.vertex_count,
                               ROOTS_PER_THREAD, root_worker, &job));
    *cycles = count_total_value(&job.cycles);
    return GMINE_OK;
}

const cycle_operators cpu_cycles = {count_four_cycles};
