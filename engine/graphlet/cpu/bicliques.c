/* Bicliques with one thread to a root, and a counter for every vertex. */
#include <string.h>

#include "engine/graphlet/bicliques.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { ROOTS_PER_THREAD = 512, PREFETCH_DISTANCE = 8, BATCH_ENDPOINTS = 512 };

typedef struct {
    const gmine_graph *graph;
    unsigned centres;
    count_total bicliques;
} wedge_job;

/* The wedges to an endpoint are the amount by which its stamp passes the floor. Raising the floor clears them
 * all. */
typedef struct {
    uint32_t *stamps;
    uint32_t floor;
    unsigned centres_each;
} wedge_counts;

static void fetch_list(const csr_view *graph, uint32_t vertex)
{
    const uint32_t *list = graph->neighbours + graph->offsets[vertex];
    __builtin_prefetch(list);
    __builtin_prefetch(list + 16);
}

/* Returns the wedges that the endpoint had before. */
static inline uint64_t add_wedge(uint32_t *stamp, uint32_t floor)
{
    uint32_t before = max_u32(*stamp, floor);
    *stamp = before + 1;
    return before - floor;
}

static count128 close_bicliques(const uint32_t *endpoints, size_t count, const wedge_counts *wedges,
                                uint32_t floor)
{
    uint32_t *stamps = wedges->stamps;
    if (wedges->centres_each == 2) {
        uint64_t cycles = 0;
        for (size_t i = 0; i < count; i++) {
            cycles += add_wedge(&stamps[endpoints[i]], floor);
        }
        return cycles;
    }
    count128 copies = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t earlier = add_wedge(&stamps[endpoints[i]], floor);
        copies = add_completed(copies, (uint32_t)earlier, wedges->centres_each);
    }
    return copies;
}

/* Every list that is read holds the root, which ends the loop over it. */
static count128 bicliques_at(const csr_view *graph, uint32_t root, wedge_counts *wedges)
{
    const uint32_t *centres = graph->neighbours + graph->offsets[root];
    uint32_t centre_count = wedges->centres_each == 2 ? in_degree_of(graph, root) : degree_of(graph, root);
    if (centre_count < wedges->centres_each) {
        return 0;
    }
    for (uint32_t i = 0; i < min_u32(centre_count, PREFETCH_DISTANCE); i++) {
        fetch_list(graph, centres[i]);
    }
    uint32_t *stamps = wedges->stamps;
    if (wedges->floor > UINT32_MAX - centre_count) {
        memset(stamps, 0, graph->vertex_count * sizeof *stamps);
        wedges->floor = 0;
    }
    const uint32_t floor = wedges->floor;
    wedges->floor += centre_count;
    count128 bicliques = 0;
    uint32_t endpoints[BATCH_ENDPOINTS]; /* They wait here while their stamps are fetched. */
    size_t endpoint_count = 0;
    for (uint32_t i = 0; i < centre_count; i++) {
        if (centre_count - i > PREFETCH_DISTANCE) {
            __builtin_prefetch(
                &graph->offsets[centres[min_u64((uint64_t)i + 2 * PREFETCH_DISTANCE, centre_count - 1)]]);
            fetch_list(graph, centres[i + PREFETCH_DISTANCE]);
        }
        for (const uint32_t *endpoint = graph->neighbours + graph->offsets[centres[i]]; *endpoint < root;
             endpoint++) {
            __builtin_prefetch(&stamps[*endpoint], 1);
            endpoints[endpoint_count++] = *endpoint;
            if (endpoint_count == BATCH_ENDPOINTS) {
                bicliques = count_add(bicliques, close_bicliques(endpoints, endpoint_count, wedges, floor));
                endpoint_count = 0;
            }
        }
    }
    return endpoint_count ? count_add(bicliques, close_bicliques(endpoints, endpoint_count, wedges, floor))
                          : bicliques;
}

static gmine_status root_worker(task_claim *claim, void *shared)
{
    wedge_job *job = shared;
    /* Starting near the top makes the wrap an everyday event, rather than one for graphs of billions of
     * edges. */
    wedge_counts wedges = {.floor = UINT32_MAX - 100, .centres_each = job->centres};
    RETURN_IF_FAILED(HOST_ALLOCATE(job->graph->context, wedges.stamps, job->graph->facts.vertex_count));
    count128 bicliques = 0;
    for (uint64_t root = 0; next_root(claim, &root);) {
        bicliques = count_add(bicliques, bicliques_at(host_csr(job->graph), (uint32_t)root, &wedges));
    }
    count_atomic_add(&job->bicliques, bicliques);
    host_free(wedges.stamps);
    return GMINE_OK;
}

gmine_status cpu_count_bicliques(const gmine_graph *graph, const biclique_plan *plan, work_unit work,
                                 result_sink sink)
{
    wedge_job job = {.graph = graph, .centres = plan->centres};
    RETURN_IF_FAILED(run_tasks(work, biclique_stage(plan->centres), graph->facts.vertex_count,
                               ROOTS_PER_THREAD, root_worker, &job));
    sink_take_totals(sink, &job.bicliques, 1);
    return GMINE_OK;
}
