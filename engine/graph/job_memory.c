#include "engine/graph/job_memory.h"

#include "engine/backend/copy_operators.h"
#include "engine/runtime/host_memory.h"

gmine_status host_lists_copy(const running_job *job, unsigned parts, csr_view *lists)
{
    gmine_context *context = job->graph->context;
    const graph_facts *facts = &job->graph->facts;
    *lists = (csr_view){.vertex_count = facts->vertex_count, .edge_count = facts->edge_count};
    RETURN_IF_FAILED(HOST_ALLOCATE(context, lists->offsets, (uint64_t)facts->vertex_count + 1));
    if (parts & WITH_NEIGHBOURS) {
        RETURN_IF_FAILED(HOST_ALLOCATE(context, lists->neighbours, 2 * facts->edge_count));
    }
    if (parts & WITH_DIRECTIONS) {
        RETURN_IF_FAILED(HOST_ALLOCATE(context, lists->directions, 2 * facts->edge_count));
    }
    if (parts & WITH_OUT_NEIGHBOURS) {
        RETURN_IF_FAILED(HOST_ALLOCATE(context, lists->out_offsets, (uint64_t)facts->vertex_count + 1));
        RETURN_IF_FAILED(HOST_ALLOCATE(context, lists->out_neighbours, facts->edge_count));
    }
    return job->operators->copies->copy_lists(job->graph, lists);
}

void host_lists_free(csr_view *lists)
{
    host_free(lists->offsets);
    host_free(lists->neighbours);
    host_free(lists->out_offsets);
    host_free(lists->out_neighbours);
    host_free(lists->directions);
    *lists = (csr_view){0};
}
