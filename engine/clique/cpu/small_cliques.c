/* Triangles, triangles on each edge, and 4-cliques, from the neighbourhood of each root. */
#include "engine/backend/triangle_operators.h"
#include "engine/clique/cpu/neighbourhood.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/best_popcount.h"
#include "prims/integers.h"

enum { ROOTS_PER_THREAD = 512 };

typedef struct {
    gmine_graph *graph;
    uint32_t *edge_triangles; /* NULL when only the triangles' number is wanted. */
    count_total triangles, four_cliques;
    count_total terms[EDGE_SUM_COUNT];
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
    gmine_status status = neighbourhood_create(job->graph, &around);
    for (uint64_t root = 0; status == GMINE_OK && next_root(claim, &root);) {
        uint64_t edges = neighbourhood_build(&around, (uint32_t)root, job->edge_triangles);
        triangles += edges;
        if (job->edge_triangles && edges >= 3) {
            four_cliques += triangles_inside(&around);
        }
    }
    count_atomic_add(&job->triangles, triangles);
    count_atomic_add(&job->four_cliques, four_cliques);
    neighbourhood_free(&around);
    return status;
}

static gmine_status term_worker(task_claim *claim, void *shared)
{
    triangle_job *job = shared;
    const csr_view *graph = &job->graph->host;
    edge_sums terms = {0};
    for (uint64_t vertex = 0; next_root(claim, &vertex);) {
        uint32_t degree = degree_of(graph, (uint32_t)vertex);
        for (uint64_t edge = graph->out_offsets[vertex]; edge < graph->out_offsets[vertex + 1]; edge++) {
            edge_sums_add(&terms, degree, degree_of(graph, graph->out_neighbours[edge]),
                          job->edge_triangles[edge]);
        }
    }
    for (unsigned term = 0; term < EDGE_SUM_COUNT; term++) {
        count_atomic_add(&job->terms[term], terms.sums[term]);
    }
    return GMINE_OK;
}

static gmine_status for_all_roots(triangle_job *job, const char *stage, task_worker worker)
{
    return run_tasks(job->graph->context, stage, job->graph->facts.vertex_count, ROOTS_PER_THREAD, worker,
                     job);
}

static gmine_status count_triangles(gmine_graph *graph, count128 *triangles)
{
    triangle_job job = {.graph = graph};
    RETURN_IF_FAILED(for_all_roots(&job, "counting triangles", root_worker));
    *triangles = count_total_value(&job.triangles);
    return GMINE_OK;
}

static gmine_status sum_edge_terms(gmine_graph *graph, edge_sums *sums, count128 *four_cliques)
{
    triangle_job job = {.graph = graph};
    gmine_status status = GMINE_OK;
    uint64_t words = divide_up(graph->facts.edge_count, 2);
    TRY(HOST_ALLOCATE(graph->context, job.edge_triangles, 2 * words));
    TRY(touch_pages(graph->context, job.edge_triangles, words * sizeof(uint64_t)));
    TRY(for_all_roots(&job, "counting triangles", root_worker));
    /* The terms are not linear in an edge's triangles. No counter overflows, so they are summed in pairs. */
    TRY(allreduce_words(graph->context, (uint64_t *)job.edge_triangles, words));
    TRY(for_all_roots(&job, "summing over edges", term_worker));
    for (unsigned term = 0; term < EDGE_SUM_COUNT; term++) {
        sums->sums[term] = count_total_value(&job.terms[term]);
    }
    *four_cliques = count_total_value(&job.four_cliques);
done:
    host_free(job.edge_triangles);
    return status;
}

const triangle_operators cpu_triangles = {count_triangles, sum_edge_terms};
