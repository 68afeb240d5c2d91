#include "engine/sample/paths/sampled_query.h"

#include <math.h>

#include "engine/runtime/cpu/shared_arrays.h"
#include "engine/runtime/passes/cpu_passes.h"
#include "engine/sample/paths/path_means.h"

typedef enum { FIND_LARGEST, ROUND_UP, SPREAD } weighing_step;

/* Roles go by their place in the order, as in the paths. All arrays are on the host. */
typedef struct {
    query_paths paths;
    uint8_t order[MAX_QUERY_SIZE]; /* The query's own role at each place. */

    weighing_step step;
    unsigned role;
    long double scale;
    uint32_t *weight_bits, *by_vertex, *by_entry;
} weighted_query;

/* Cycles close as early as they can, so that paths that must fail do so soon. */
static void order_roles(const prepared_query *prepared, uint8_t *order)
{
    unsigned size = prepared->linked.query->size;
    role_set placed = 0;
    for (unsigned place = 0; place < size; place++) {
        double best = -INFINITY;
        FOR_EACH_ROLE (role, first_roles(size) & ~placed) {
            role_set neighbours = prepared->linked.neighbours[role];
            double choices = prepared->candidates_of[role].candidate_count;
            double score = count_ones(neighbours & placed) + count_ones(neighbours) / (choices + 1) / size;
            order[place] = score > best ? (uint8_t)role : order[place];
            best = fmax(best, score);
        }
        placed |= role_bit(order[place]);
    }
}

/* A role's first link is to its parent in the spanning tree: the latest of its neighbours. That makes the
 * tree like a path, which has the fewest mappings beside the query's own. */
static void link_to_earlier(const linked_query *linked, weighted_query *weighted)
{
    query_paths *paths = &weighted->paths;
    query_link *next = paths->links;
    for (unsigned place = 0; place < paths->size; place++) {
        const uint32_t *starts = linked->link_starts + weighted->order[place];
        for (uint16_t forbidden = 0; forbidden < 2; forbidden++) {
            for (uint16_t earlier = (uint16_t)place; earlier--;) {
                for (const query_link *link = linked->links + starts[0]; link < linked->links + starts[1];
                     link++) {
                    if (link->other == weighted->order[earlier] && link->forbidden == forbidden) {
                        *next++ = (query_link){link->layer, earlier, forbidden};
                    }
                }
            }
        }
        paths->link_starts[place + 1] = (uint32_t)(next - paths->links);
    }
}

static long double weight_of(const weighted_query *weighted, uint32_t vertex)
{
    const query_paths *paths = &weighted->paths;
    long double weight = has_role(paths->graph.plays[vertex], weighted->order[weighted->role]);
    for (unsigned child = weighted->role + 1; weight > 0 && child < paths->size; child++) {
        query_link link = paths->links[paths->link_starts[child]];
        if (link.other == weighted->role) {
            vertex_list list = layer_list(&paths->graph, vertex, link.layer);
            const uint64_t *sums = sums_beside(paths, child, list);
            weight *= (long double)(sums[list.count] - sums[0]);
        }
    }
    return weight;
}

static void weigh_items(const void *shared, uint64_t first, uint64_t end)
{
    const weighted_query *weighted = shared;
    for (uint64_t item = first; item < end; item++) {
        if (weighted->step == SPREAD) {
            weighted->by_entry[item] = weighted->by_vertex[weighted->paths.graph.neighbours[item]];
        } else if (weighted->step == ROUND_UP) {
            weighted->by_vertex[item] =
                (uint32_t)ceill(weight_of(weighted, (uint32_t)item) / weighted->scale);
        } else {
            int bits = 0;
            (void)frexpl(weight_of(weighted, (uint32_t)item), &bits);
            atomic_raise_u32(weighted->weight_bits, (uint32_t)bits);
        }
    }
}

static gmine_status take_step(weighted_query *weighted, weighing_step step, uint64_t item_count,
                              work_unit work)
{
    weighted->step = step;
    return run_steps(work, "weighing candidates", item_count, LIGHT_ITEMS_PER_THREAD, weigh_items, weighted);
}

/* `bound` gets the mappings of the spanning tree, rounded up. */
static gmine_status weigh_roles(weighted_query *weighted, work_unit work, long double *bound)
{
    query_paths *paths = &weighted->paths;
    uint64_t vertices = paths->graph.vertex_count;
    uint64_t entries = paths->graph.entry_count;
    *bound = 1;
    for (weighted->role = paths->size; weighted->role--;) {
        *weighted->weight_bits = 0;
        RETURN_IF_FAILED(take_step(weighted, FIND_LARGEST, vertices, work));
        weighted->scale =
            fmaxl(1, ldexpl(1, (int)*weighted->weight_bits - weight_bits_for(max_u64(vertices, entries))));
        *bound *= weighted->scale;
        RETURN_IF_FAILED(take_step(weighted, ROUND_UP, vertices, work));
        if (weighted->role) {
            RETURN_IF_FAILED(take_step(weighted, SPREAD, entries, work));
            running_sums(work.context, weighted->by_entry, entries,
                         paths->entry_sums + (weighted->role - 1) * (entries + 1));
        }
    }
    running_sums(work.context, weighted->by_vertex, vertices, paths->first_sums);
    *bound *= (long double)paths->first_sums[vertices];
    return GMINE_OK;
}

static uint64_t sum_count(const query_paths *paths)
{
    return paths->graph.vertex_count + (uint64_t)1 + (paths->size - 1) * (paths->graph.entry_count + 1);
}

static gmine_status mirror_paths(job_memory *memory, work_unit work, query_paths *paths)
{
    RETURN_IF_FAILED(mirror_candidates(memory, work, &paths->graph));
    RETURN_IF_FAILED(
        job_memory_mirror(memory, work, JOB_ARRAY(paths->links, paths->link_starts[paths->size]), false));
    RETURN_IF_FAILED(job_memory_mirror(memory, work, JOB_ARRAY(paths->first_sums, sum_count(paths)), true));
    paths->entry_sums = paths->first_sums + paths->graph.vertex_count + 1;
    return GMINE_OK;
}

gmine_status sample_query(const gmine_graph *graph, const prepared_query *prepared, sampling_goal goal,
                          work_unit work, estimate *mappings, sampling_summary *summary)
{
    *mappings = (estimate){0};
    if (prepared->is_absent) {
        return GMINE_OK;
    }
    const linked_query *linked = &prepared->linked;
    uint32_t weight_bits = 0;
    weighted_query weighted = {.paths = {.graph = prepared->built.graph, .size = linked->query->size},
                               .weight_bits = &weight_bits};
    query_paths *paths = &weighted.paths;
    work_unit start = work_step(work, 0, 0, 1);
    job_memory memory = {.graph = graph};
    long double bound = 0;
    gmine_status status = GMINE_OK;
    TRY(HOST_ALLOCATE(work.context, paths->links, linked->link_starts[paths->size]));
    TRY(HOST_ALLOCATE(work.context, paths->first_sums, sum_count(paths)));
    TRY(HOST_ALLOCATE(work.context, weighted.by_vertex, paths->graph.vertex_count));
    TRY(HOST_ALLOCATE(work.context, weighted.by_entry, paths->graph.entry_count));
    paths->entry_sums = paths->first_sums + paths->graph.vertex_count + 1;
    order_roles(prepared, weighted.order);
    link_to_earlier(linked, &weighted);
    TRY(weigh_roles(&weighted, start, &bound));
    if (bound > 0) {
        path_plan plan = {.row_count = 1, .query = *paths};
        TRY(mirror_paths(&memory, start, &plan.query));
        TRY(sample_paths(&memory, &plan, paths_in_a_batch(sizeof *plan.values), &bound, goal, work, mappings,
                         summary));
    }
done:
    job_memory_free(&memory);
    host_free(paths->links);
    host_free(paths->first_sums);
    host_free(weighted.by_vertex);
    host_free(weighted.by_entry);
    return status;
}
