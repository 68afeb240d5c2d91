/* K-clique listing for each vertex; engine/clique/vertex_listing.h has the method. */
#include "engine/clique/cpu/neighbourhood.h"

#include "engine/clique/vertex_listing.h"
#include "engine/runtime/cpu/tasks.h"
#include "engine/runtime/host_memory.h"
#include "prims/bit_set.h"

enum { ROOTS_PER_THREAD = 256 };

typedef struct {
    const gmine_graph *graph;
    const clique_plan *plan;
    row_counters counters;
} listing_job;

/* A search that has been stopped skips every set. */
ALWAYS_INLINE bool is_stopped(const root_view *view, void *claim, const set_word *set, unsigned wanted,
                              uint32_t column, uint64_t *cliques)
{
    (void)view, (void)set, (void)wanted, (void)column, (void)cliques;
    return tasks_stopped(claim);
}

ALWAYS_INLINE uint64_t credit_members_body(const root_view *view, set_word *sets, const clique_plan *plan,
                                           task_claim *claim)
{
    return credit_cliques(view, sets, plan->size - 1, plan->column, is_stopped, claim);
}

WITH_BEST_POPCOUNT(uint64_t, credit_members,
                   (const root_view *view, set_word *sets, const clique_plan *plan, task_claim *claim),
                   (view, sets, plan, claim))

static gmine_status worker(task_claim *claim, void *shared)
{
    const listing_job *job = shared;
    const gmine_graph *graph = job->graph;
    unsigned wanted = job->plan->size - 1;
    neighbourhood around;
    root_view view = {0};
    set_word *sets = NULL;
    gmine_status status = GMINE_OK;
    TRY(neighbourhood_create(graph, NULL, &around));
    TRY(root_view_create(graph, job->counters, &view));
    TRY(HOST_ALLOCATE(graph->context, sets, MAX_LISTING_SIZE * divide_up(graph->facts.max_out_degree, 64)));
    for (uint64_t root = 0; next_root(claim, &root);) {
        if (out_degree_of(host_csr(graph), (uint32_t)root) >= wanted &&
            2 * neighbourhood_build(&around, (uint32_t)root, NULL) >= (uint64_t)wanted * (wanted - 1)) {
            neighbourhood_make_symmetric(&around);
            root_view_enter(&view, &around, (uint32_t)root);
            bit_set_fill(sets, around.size);
            credit_member(&view, view.size, job->plan->column, credit_members(&view, sets, job->plan, claim));
            root_view_leave(&view);
        }
    }
done:
    neighbourhood_free(&around);
    host_free(view.own_counts);
    host_free(sets);
    return status;
}

gmine_status cpu_credit_cliques_by_listing(const gmine_graph *graph, const clique_plan *plan, work_unit work,
                                           result_sink sink)
{
    return run_tasks(work, "counting cliques", graph->facts.vertex_count, ROOTS_PER_THREAD, worker,
                     &(listing_job){graph, plan, sink.rows});
}
