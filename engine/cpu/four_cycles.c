/* 4-cycles, each found once from its highest vertex u: any two paths u-v-w that stay below u and share
 * their end w close one. */
#include <string.h>

#include "cycle_operators.h"
#include "host_memory.h"
#include "integers.h"
#include "tasks.h"

enum { ROOTS_PER_THREAD = 512, PREFETCH_DISTANCE = 8, BATCH_ENDS = 512 };

typedef struct {
    gmine_graph *graph;
    count_total cycles;
} cycle_job;

/* The paths to an end are the amount by which its stamp passes the floor. Raising the floor clears them all.
 */
typedef struct {
    uint32_t *stamps;
    uint32_t floor;
} path_counts;

static void fetch_list(const graph_view *graph, uint32_t vertex)
{
    const uint32_t *list = graph->neighbours + graph->offsets[vertex];
    __builtin_prefetch(list);
    __builtin_prefetch(list + 16);
}

static uint64_t close_cycles(const uint32_t *ends, size_t count, uint32_t *stamps, uint32_t floor)
{
    uint64_t closed = 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t stamp = max_u32(stamps[ends[i]], floor);
        closed += stamp - floor;
        stamps[ends[i]] = stamp + 1;
    }
    return closed;
}

/* Every list that is read holds the root, which ends the loop over it. */
static count128 cycles_below(const graph_view *graph, uint32_t root, path_counts *paths)
{
    const uint32_t *middles = graph->neighbours + graph->offsets[root];
    uint32_t middle_count = lower_degree_of(graph, root);
    if (middle_count < 2) {
        return 0;
    }
    for (uint32_t i = 0; i < min_u32(middle_count, PREFETCH_DISTANCE); i++) {
        fetch_list(graph, middles[i]);
    }
    uint32_t *stamps = paths->stamps;
    if (paths->floor > UINT32_MAX - middle_count) {
        memset(stamps, 0, graph->vertex_count * sizeof *stamps);
        paths->floor = 0;
    }
    const uint32_t floor = paths->floor;
    paths->floor += middle_count;
    count128 cycles = 0;
    uint32_t ends[BATCH_ENDS]; /* They wait here while their stamps are fetched. */
    size_t end_count = 0;
    for (uint32_t i = 0; i < middle_count; i++) {
        if (middle_count - i > PREFETCH_DISTANCE) {
            __builtin_prefetch(
                &graph->offsets[middles[min_u64((uint64_t)i + 2 * PREFETCH_DISTANCE, middle_count - 1)]]);
            fetch_list(graph, middles[i + PREFETCH_DISTANCE]);
        }
        for (const uint32_t *end = graph->neighbours + graph->offsets[middles[i]]; *end < root; end++) {
            __builtin_prefetch(&stamps[*end], 1);
            ends[end_count++] = *end;
            if (end_count == BATCH_ENDS) {
                cycles += close_cycles(ends, end_count, stamps, floor);
                end_count = 0;
            }
        }
    }
    return cycles + close_cycles(ends, end_count, stamps, floor);
}

static gmine_status root_worker(task_claim *claim, void *shared)
{
    cycle_job *job = shared;
    /* Starting near the top makes the wrap an everyday event, rather than one for graphs of billions of
     * edges. */
    path_counts paths = {.floor = UINT32_MAX - 100};
    RETURN_IF_FAILED(HOST_ALLOCATE(job->graph->context, paths.stamps, job->graph->facts.vertex_count));
    count128 cycles = 0;
    for (uint64_t root = 0; next_root(claim, &root);) {
        cycles += cycles_below(&job->graph->host, (uint32_t)root, &paths);
    }
    count_atomic_add(&job->cycles, cycles);
    host_free(paths.stamps);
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
