#include "engine/sample/paths/sampled_cliques.h"

#include <math.h>

#include "engine/runtime/host_memory.h"
#include "engine/sample/paths/path_means.h"

/* The host's arrays, of which the plan may get copies. */
typedef struct {
    csr_view lists;
    uint32_t *roots, *degree_starts;
    uint32_t *next_of_degree;
    long double *bounds;
} root_order;

/* A path has the most choices where a root's out-neighbours are all joined. */
static void raise_bounds(const clique_paths *paths, uint32_t out_degree, uint32_t roots, long double *bounds)
{
    long double value = (long double)paths->degree_count * roots;
    for (uint32_t size = 1; size <= min_u32(paths->max_size, out_degree + 1); size++) {
        if (size >= paths->min_size) {
            bounds[size - paths->min_size] = fmaxl(bounds[size - paths->min_size], value);
        }
        value = value / size * (out_degree + 1 - size);
    }
}

static gmine_status order_roots(const gmine_graph *graph, clique_paths *paths, root_order *order)
{
    const graph_facts *facts = &graph->facts;
    uint32_t least = paths->min_size - 1;
    RETURN_IF_FAILED(host_lists_borrow(graph, WITH_OUT_OFFSETS, &order->lists));
    RETURN_IF_FAILED(
        HOST_ALLOCATE(graph->context, order->next_of_degree, facts->max_out_degree + (uint64_t)1));
    RETURN_IF_FAILED(
        HOST_ALLOCATE(graph->context, order->degree_starts, facts->max_out_degree + (uint64_t)2));
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->bounds, paths->max_size - least));
    for (uint32_t root = 0; root < facts->vertex_count; root++) {
        order->next_of_degree[out_degree_of(&order->lists, root)]++;
    }
    for (uint32_t degree = least; degree <= facts->max_out_degree; degree++) {
        paths->degree_count += order->next_of_degree[degree] > 0;
    }
    uint32_t *start = order->degree_starts;
    for (uint32_t degree = least; degree <= facts->max_out_degree; degree++) {
        uint32_t roots = order->next_of_degree[degree];
        raise_bounds(paths, degree, roots, order->bounds);
        order->next_of_degree[degree] = *start;
        if (roots) {
            start[1] = *start + roots;
            start++;
        }
    }
    RETURN_IF_FAILED(HOST_ALLOCATE(graph->context, order->roots, *start));
    for (uint32_t root = 0; root < facts->vertex_count; root++) {
        uint32_t degree = out_degree_of(&order->lists, root);
        if (degree >= least) {
            order->roots[order->next_of_degree[degree]++] = root;
        }
    }
    paths->roots = order->roots;
    paths->degree_starts = order->degree_starts;
    return GMINE_OK;
}

/* Taking a vertex other than the root from a clique leaves a smaller one, which only so many extend. */
static void bound_by_smaller(const graph_facts *facts, uint32_t min_size, uint32_t max_size, estimate *rows)
{
    for (uint32_t size = min_size + 1; size <= max_size; size++) {
        estimate *row = &rows[size - min_size];
        long double most = row[-1].high * (facts->max_out_degree + 2 - size) / (size - 1);
        row->high = fmaxl(row->count, fminl(row->high, most));
    }
}

gmine_status sample_cliques(const gmine_graph *graph, uint32_t min_size, uint32_t max_size,
                            sampling_goal goal, work_unit work, estimate *rows, sampling_summary *summary)
{
    path_plan plan = {.row_count = max_size - min_size + 1,
                      .cliques = {.min_size = min_size,
                                  .max_size = max_size,
                                  .set_words = (uint32_t)divide_up(graph->facts.max_out_degree, 32)}};
    clique_paths *paths = &plan.cliques;
    uint64_t batch =
        paths_in_a_batch(plan.row_count * sizeof *plan.values + paths->set_words * sizeof *paths->sets);
    work_unit start = work_step(work, 0, 0, 1);
    job_memory memory = {.graph = graph};
    root_order order = {0};
    gmine_status status = GMINE_OK;
    TRY(job_csr(graph, start, &paths->graph));
    TRY(order_roots(graph, paths, &order));
    TRY(job_memory_mirror(&memory, start, JOB_ARRAY(paths->roots, order.degree_starts[paths->degree_count]),
                          false));
    TRY(job_memory_mirror(&memory, start, JOB_ARRAY(paths->degree_starts, paths->degree_count + (uint64_t)1),
                          false));
    TRY(job_memory_reserve(&memory, JOB_ARRAY(paths->sets, batch * paths->set_words)));
    TRY(sample_paths(&memory, &plan, batch, order.bounds, goal, work, rows, summary));
    bound_by_smaller(&graph->facts, min_size, max_size, rows);
done:
    job_memory_free(&memory);
    host_lists_return(graph, &order.lists);
    host_free(order.roots);
    host_free(order.degree_starts);
    host_free(order.next_of_degree);
    host_free(order.bounds);
    return status;
}
