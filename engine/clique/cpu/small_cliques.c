/* Triangles, triangles on each edge, and 4-cliques, from the neighbourhood of each root. */
#include "engine/clique/cliques.h"
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/integers.h"

enum { ROOTS_PER_THREAD = 512 };

typedef struct {
    const gmine_graph *graph;
    const clique_plan *plan;
    uint32_t *edge_triangles; /* NULL unless the plan sums over edges. */
    count_total totals[SMALL_CLIQUE_COUNTS];
} triangle_job;

/* A triangle inside the neighbourhood is a 4-clique with the root. */
ALWAYS_INLINE count128 triangles_inside_body(const neighbourhood *around)
{
    count128 total = 0;
    for (uint32_t i = 0; i < around->size; i++) {
        const uint64_t *row = neighbourhood_row(around, i);
        uint64_t sum = 0;
        for (uint32_t word = i / 64; word < around->words; word++) {
            for (uint64_t left = row[word]; left; left &= left - 1) {
                const uint64_t *other = neighbourhood_row(around, 64 * word + lowest_one(left));
                for (uint32_t x = word; x < around->words; x++) {
                    sum += count_ones(row[x] & other[x]);
                }
            }
        }
        total += sum;
    }
    return total;
}

WITH_BEST_POPCOUNT(count128, triangles_inside, (const neighbourhood *around), (around))

static gmine_status root_worker(task_claim *claim, void *shared)
{
    triangle_job *job = shared;
    neighbourhood around;
    count128 triangles = 0;
    count128 four_cliques = 0;
    gmine_status status = neighbourhood_create(job->graph, NULL, &around);
    for (uint64_t root = 0; status == GMINE_OK && next_root(claim, &root);) {
        uint64_t edges = neighbourhood_build(&around, (uint32_t)root, job->edge_triangles);
        triangles += edges;
        if (job->plan->size == 4 && edges >= 3) {
            four_cliques += triangles_inside(&around);
        }
    }
    count_atomic_add(&job->totals[FOUND_TRIANGLES], triangles);
    count_atomic_add(&job->totals[FOUND_4_CLIQUES], four_cliques);
    neighbourhood_free(&around);
    return status;
}

static gmine_status edge_worker(task_claim *claim, void *shared)
{
    triangle_job *job = shared;
    const csr_view *graph = host_csr(job->graph);
    edge_sums found = {0};
    for (uint64_t vertex = 0; next_root(claim, &vertex);) {
        uint32_t degree = degree_of(graph, (uint32_t)vertex);
        for (uint64_t edge = graph->out_offsets[vertex]; edge < graph->out_offsets[vertex + 1]; edge++) {
            edge_sums_add(&found, degree, degree_of(graph, graph->out_neighbours[edge]),
                          job->edge_triangles[edge]);
        }
    }
    for (unsigned sum = 0; sum < EDGE_SUM_COUNT; sum++) {
        count_atomic_add(&job->totals[sum], found.sums[sum]);
    }
    return GMINE_OK;
}

gmine_status cpu_count_small_cliques(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                     result_sink sink)
{
    triangle_job job = {.graph = graph, .plan = plan};
    uint32_t roots = graph->facts.vertex_count;
    uint64_t words = divide_up(graph->facts.edge_count, 2);
    gmine_status status = GMINE_OK;
    if (plan->sums_edges) {
        TRY(HOST_ALLOCATE(graph->context, job.edge_triangles, 2 * words));
        TRY(touch_pages(work, job.edge_triangles, words * sizeof(uint64_t)));
    }
    TRY(run_tasks(work, small_clique_stage(plan), roots, ROOTS_PER_THREAD, root_worker, &job));
    if (plan->sums_edges) {
        /* The sums are not linear in an edge's triangles. No counter overflows, so two go in a word. */
        TRY(allreduce_words(work, (uint64_t *)job.edge_triangles, words));
        TRY(run_tasks(work, "summing over edges", roots, ROOTS_PER_THREAD, edge_worker, &job));
    }
    sink_take_totals(sink, job.totals, SMALL_CLIQUE_COUNTS);
done:
    host_free(job.edge_triangles);
    return status;
}
