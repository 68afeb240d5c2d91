#include "engine/graph/list_sample.h"

#include <math.h>

#include "engine/graph/memory/job_memory.h"
#include "engine/runtime/cost_model.h"
#include "engine/runtime/host_memory.h"

double seconds_to_borrow_lists(const gmine_graph *graph)
{
    const graph_facts *facts = &graph->facts;
    uint64_t bytes =
        lists_are_on_host(graph) ? 0 : 14 * facts->edge_count + 16 * (uint64_t)facts->vertex_count;
    return bytes > host_bytes_left(graph->context) / 2 ? INFINITY : (double)bytes * seconds_per_borrowed_byte;
}

gmine_status sample_lists_borrow(const gmine_graph *graph, csr_view *lists)
{
    *lists = *host_csr(graph);
    unsigned wanted = WITH_NEIGHBOURS | WITH_OUT_NEIGHBOURS | (graph->facts.directed ? WITH_DIRECTIONS : 0);
    gmine_status status = lists_are_on_host(graph) ? GMINE_OK : host_lists_copy(graph, wanted, lists);
    lists->labels = graph->labels;
    return status;
}

void sample_lists_return(const gmine_graph *graph, csr_view *lists)
{
    if (!lists_are_on_host(graph)) {
        lists->labels = NULL;
        host_lists_free(lists);
    }
    *lists = (csr_view){0};
}
