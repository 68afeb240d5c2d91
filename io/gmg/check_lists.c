/* That both ends list each edge is checked without a search: each end hashes the edge, the lower adds and
 * the higher subtracts, and all must cancel. The hash has a random key, so no file can be made to suit it. */
#include <sys/random.h>

#include "engine/graph/memory/graph_image.h"
#include "engine/runtime/host_memory.h"
#include "io/gmg/stored_checks.h"
#include "prims/atomics.h"

enum { ARC_BOTH = ARC_FORWARD | ARC_BACKWARD };

typedef struct {
    uint64_t balance, arcs;
    uint32_t max_out_degree;
} list_sums;

typedef struct {
    const gmine_graph *graph;
    const char *file;
    uint64_t keys[ARC_BOTH + 1]; /* By an edge's direction, as its lower end sees it. */
    list_sums sums;
} list_check;

/* Passes only a vertex whose lists lie within the arrays. */
static const char *problem_with_offsets(const gmine_graph *graph, uint32_t v)
{
    const csr_view *view = host_csr(graph);
    const uint64_t *all = &view->offsets[v];
    const uint64_t *out = &view->out_offsets[v];
    if (all[0] > all[1] || all[1] > 2 * view->edge_count || all[1] - all[0] >= view->vertex_count ||
        out[0] > out[1] || out[1] > view->edge_count || out[1] - out[0] > all[1] - all[0]) {
        return "a list is out of bounds";
    }
    bool rises = !v || edge_pack(degree_of(view, v - 1), graph->slots[v - 1]) <
                           edge_pack(degree_of(view, v), graph->slots[v]);
    return rises ? NULL : "the vertices are not in order of degree";
}

/* One vertex's list, as far as it has been read. */
typedef struct {
    const uint32_t *neighbours;
    const uint8_t *directions; /* Or NULL. */
    uint64_t least;            /* That the next neighbour may be. */
    bool sound;
} list_walk;

/* Returns the direction. No branch depends on the data, since most lists are too short to predict one. */
static inline unsigned take_neighbour(list_walk *walk, uint32_t i, list_sums *sums)
{
    unsigned direction = walk->directions ? walk->directions[i] : ARC_BOTH;
    walk->sound &= (walk->neighbours[i] >= walk->least) & (direction - 1 < ARC_BOTH);
    walk->least = (uint64_t)walk->neighbours[i] + 1;
    sums->arcs += direction & ARC_FORWARD;
    return direction & ARC_BOTH;
}

/* Inlined, so that a graph without direction gets loops of its own. */
static inline __attribute__((always_inline)) const char *
problem_with_lists(const list_check *check, uint32_t v, const uint8_t *directions, list_sums *sums)
{
    static const uint8_t reversed[] = {0, ARC_BACKWARD, ARC_FORWARD, ARC_BOTH};
    const csr_view *view = host_csr(check->graph);
    const uint32_t *out_neighbours = view->out_neighbours + view->out_offsets[v];
    uint32_t in_count = in_degree_of(view, v);
    uint32_t out_count = out_degree_of(view, v);
    list_walk walk = {view->neighbours + view->offsets[v], directions, 0, true};
    for (uint32_t i = 0; i < in_count; i++) {
        uint64_t key = check->keys[reversed[take_neighbour(&walk, i, sums)]];
        sums->balance -= mix_bits(edge_pack(walk.neighbours[i], v) ^ key);
    }
    bool agree = walk.least <= v && (!out_count || *out_neighbours > v);
    for (uint32_t i = 0; i < out_count; i++) {
        uint64_t key = check->keys[take_neighbour(&walk, in_count + i, sums)];
        sums->balance += mix_bits(edge_pack(v, out_neighbours[i]) ^ key);
        agree &= out_neighbours[i] == walk.neighbours[in_count + i];
    }
    sums->max_out_degree = max_u32(sums->max_out_degree, out_count);
    if (!walk.sound || walk.least > view->vertex_count) {
        return "a list is out of order, or holds what is no vertex or direction";
    }
    return agree ? NULL : "a vertex's two lists disagree";
}

static void evict_lists(const gmine_graph *graph, uint32_t first, uint32_t end)
{
    const csr_view *view = host_csr(graph);
    uint64_t arc = view->offsets[first];
    uint64_t arcs = view->offsets[end] - arc;
    uint64_t edge = view->out_offsets[first];
    const graph_image *image = graph->image;
    graph_image_evict(image, view->neighbours + arc, arcs * sizeof *view->neighbours);
    graph_image_evict(image, view->directions ? view->directions + arc : NULL, arcs);
    graph_image_evict(image, view->out_neighbours + edge,
                      (view->out_offsets[end] - edge) * sizeof *view->out_neighbours);
    graph_image_evict(image, view->offsets + first, (end - first) * sizeof *view->offsets);
    graph_image_evict(image, view->out_offsets + first, (end - first) * sizeof *view->out_offsets);
    graph_image_evict(image, graph->slots + first, (end - first) * sizeof *graph->slots);
}

static gmine_status check_vertices(task_claim *claim, void *job)
{
    list_check *check = job;
    const csr_view *view = host_csr(check->graph);
    list_sums sums = {0};
    for (uint32_t first = 0, end = 0; next_items(claim, view->vertex_count, &first, &end);) {
        for (uint32_t v = first; v < end; v++) {
            const char *problem = problem_with_offsets(check->graph, v);
            if (!problem) {
                problem = view->directions
                              ? problem_with_lists(check, v, view->directions + view->offsets[v], &sums)
                              : problem_with_lists(check, v, NULL, &sums);
            }
            if (problem) {
                return DAMAGED(check->graph->context, check->file, problem);
            }
        }
        evict_lists(check->graph, first, end);
    }
    atomic_add_u64(&check->sums.balance, sums.balance);
    atomic_add_u64(&check->sums.arcs, sums.arcs);
    atomic_raise_u32(&check->sums.max_out_degree, sums.max_out_degree);
    return GMINE_OK;
}

static uint32_t end_of_run(const csr_view *view, uint32_t first)
{
    uint32_t last = first;
    for (uint32_t end = view->vertex_count; last + 1 < end;) {
        uint32_t middle = last + (end - last) / 2;
        *(degree_of(view, middle) == degree_of(view, first) ? &last : &end) = middle;
    }
    return last + 1;
}

static gmine_status find_degree_runs(gmine_graph *graph)
{
    const csr_view *view = host_csr(graph);
    graph_facts *facts = &graph->facts;
    for (uint32_t first = 0; first < view->vertex_count; first = end_of_run(view, first)) {
        facts->degree_run_count++;
    }
    RETURN_IF_FAILED(
        HOST_ALLOCATE(graph->context, facts->degree_runs, (uint64_t)facts->degree_run_count + 1));
    for (degree_run *run = facts->degree_runs; run->first < view->vertex_count; run++) {
        facts->max_degree = run->degree = degree_of(view, run->first);
        run[1].first = end_of_run(view, run->first);
    }
    return GMINE_OK;
}

gmine_status check_stored_lists(gmine_graph *graph, const char *name)
{
    const csr_view *view = host_csr(graph);
    if (view->offsets[0] || view->offsets[view->vertex_count] != 2 * view->edge_count ||
        view->out_offsets[0] || view->out_offsets[view->vertex_count] != view->edge_count) {
        return DAMAGED(graph->context, name, "the lists do not hold its number of edges");
    }
    /* These keys still show any accident, should the system give none. */
    list_check check = {graph, name, {0, mix_bits(1), mix_bits(2), mix_bits(3)}, {0}};
    (void)!getrandom(check.keys, sizeof check.keys, GRND_NONBLOCK);
    RETURN_IF_FAILED(run_tasks(whole_work(graph->context), CHECKING_STAGE,
                               divide_up(view->vertex_count, ITEMS_PER_CHECK), CHECKS_PER_THREAD,
                               check_vertices, &check));
    if (check.sums.balance) {
        return DAMAGED(graph->context, name, "the two ends of an edge disagree");
    }
    graph->facts.arc_count = view->directions ? check.sums.arcs : 0;
    graph->facts.max_out_degree = check.sums.max_out_degree;
    return find_degree_runs(graph);
}
