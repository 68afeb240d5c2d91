/* 4-cycles and copies of K2,3: two or three paths u-v-w from a root u that share their end w below it. A
 * cycle is found from its highest vertex, so its middles v are below the root too. */
#include <string.h>

#include "engine/graphlet/bicliques.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

enum { ROOTS_PER_THREAD = 512, PREFETCH_DISTANCE = 8, BATCH_ENDPOINTS = 512 };

typedef struct {
    gmine_graph *graph;
    unsigned paths_per_shape;
    count_total shapes;
} wedge_job;

/* The paths to an end are the amount by which its stamp passes the floor. Raising the floor clears them all.
 */
typedef struct {
    uint32_t *stamps;
    uint32_t floor;
    unsigned per_shape;
} path_counts;

static void fetch_list(const csr_view *graph, uint32_t vertex)
{
    const uint32_t *list = graph->neighbours + graph->offsets[vertex];
    __builtin_prefetch(list);
    __builtin_prefetch(list + 16);
}

/* Returns the paths that the end had before. */
static inline uint64_t add_path(uint32_t *stamp, uint32_t floor)
{
    uint32_t before = max_u32(*stamp, floor);
    *stamp = before + 1;
    return before - floor;
}

static count128 close_shapes(const uint32_t *endpoints, size_t count, const path_counts *paths,
                             uint32_t floor)
{
    uint32_t *stamps = paths->stamps;
    if (paths->per_shape == 2) {
        uint64_t cycles = 0;
        for (size_t i = 0; i < count; i++) {
            cycles += add_path(&stamps[endpoints[i]], floor);
        }
        return cycles;
    }
    count128 copies = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t earlier = add_path(&stamps[endpoints[i]], floor);
        copies += earlier * (earlier - 1) / 2;
    }
    return copies;
}

/* Every list that is read holds the root, which ends the loop over it. */
static count128 shapes_at(const csr_view *graph, uint32_t root, path_counts *paths)
{
    const uint32_t *centres = graph->neighbours + graph->offsets[root];
    uint32_t centre_count = paths->per_shape == 2 ? in_degree_of(graph, root) : degree_of(graph, root);
    if (centre_count < paths->per_shape) {
        return 0;
    }
    for (uint32_t i = 0; i < min_u32(centre_count, PREFETCH_DISTANCE); i++) {
        fetch_list(graph, centres[i]);
    }
    uint32_t *stamps = paths->stamps;
    if (paths->floor > UINT32_MAX - centre_count) {
        memset(stamps, 0, graph->vertex_count * sizeof *stamps);
        paths->floor = 0;
    }
    const uint32_t floor = paths->floor;
    paths->floor += centre_count;
    count128 shapes = 0;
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
                shapes += close_shapes(endpoints, endpoint_count, paths, floor);
                endpoint_count = 0;
            }
        }
    }
    return shapes + close_shapes(endpoints, endpoint_count, paths, floor);
}

static gmine_status root_worker(task_claim *claim, void *shared)
{
    wedge_job *job = shared;
    /* Starting near the top makes the wrap an everyday event, rather than one for graphs of billions of
     * edges. */
    path_counts paths = {.floor = UINT32_MAX - 100, .per_shape = job->paths_per_shape};
    RETURN_IF_FAILED(HOST_ALLOCATE(job->graph->context, paths.stamps, job->graph->facts.vertex_count));
    count128 shapes = 0;
    for (uint64_t root = 0; next_root(claim, &root);) {
        shapes += shapes_at(&job->graph->host, (uint32_t)root, &paths);
    }
    count_atomic_add(&job->shapes, shapes);
    host_free(paths.stamps);
    return GMINE_OK;
}

static gmine_status count_shapes(gmine_graph *graph, const char *stage, unsigned paths_per_shape,
                                 count128 *count)
{
    wedge_job job = {.graph = graph, .paths_per_shape = paths_per_shape};
    RETURN_IF_FAILED(
        run_tasks(graph->context, stage, graph->facts.vertex_count, ROOTS_PER_THREAD, root_worker, &job));
    *count = count_total_value(&job.shapes);
    return GMINE_OK;
}

static gmine_status count_four_cycles(gmine_graph *graph, count128 *count)
{
    return count_shapes(graph, "counting 4-cycles", 2, count);
}

static gmine_status count_k23(gmine_graph *graph, count128 *count)
{
    return count_shapes(graph, "counting common neighbours", 3, count);
}

const wedge_operators cpu_wedges = {count_four_cycles, count_k23};
