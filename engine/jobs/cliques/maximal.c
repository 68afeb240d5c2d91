#include "engine/jobs/cliques/race.h"
#include "engine/jobs/cliques/tracking.h"
#include "engine/runtime/cluster/communicator.h"
#include "engine/runtime/host_memory.h"

typedef struct {
    const gmine_graph *graph;
    leaf_layout layout;
    count128 *by_size;
} maximal_job;

static gmine_status pivot(void *state, work_unit work)
{
    const maximal_job *m = state;
    return count_cliques_by_pivoting(m->graph, &m->layout, work, count_sink(m->by_size));
}

gmine_status count_maximal_cliques(running_job *job, unsigned min_size, unsigned max_size, big_counts *counts)
{
    gmine_context *context = job->graph->context;
    const graph_facts *facts = &job->graph->facts;
    clique_request request = {min_size, max_size, true};
    maximal_job m = {job->graph, tracking_layout(facts, request, CLIQUE_TOTALS), NULL};
    gmine_status status = GMINE_OK;
    TRY(big_counts_create(context, m.layout.max_size + 1, 128, counts));
    TRY(HOST_ALLOCATE(context, m.by_size, leaf_cell_count(&m.layout) + 1));
    TRY(m.layout.min_size <= m.layout.max_size ? pivot_where_it_pays(job, pivot, &m) : GMINE_OK);
    TRY(allreduce_counts(job->work, m.by_size, leaf_cell_count(&m.layout)));
    m.by_size[1] = lone_vertices(facts, request);
    for (unsigned size = min_size; size <= m.layout.max_size; size++) {
        TRY(big_counts_add(context, counts, size, m.by_size[size]));
    }
done:
    host_free(m.by_size);
    return status;
}
