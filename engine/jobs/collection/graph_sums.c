#include "engine/jobs/collection/graph_sums.h"

#include "engine/runtime/host_memory.h"

gmine_status graph_sums_create(const gmine_graph *graph, unsigned columns, graph_sums *sums)
{
    *sums = (graph_sums){.columns = columns};
    RETURN_IF_FAILED(graphs_of_vertices(graph, &sums->graphs));
    return HOST_ALLOCATE(graph->context, sums->sums, (uint64_t)graph->collection.count * columns);
}

void graph_sums_free(graph_sums *sums)
{
    host_free(sums->graphs);
    host_free(sums->sums);
}

static gmine_status add_vertices(void *state, const counted_rows *rows)
{
    const graph_sums *s = state;
    for (uint64_t row = 0, cell = 0; row < rows->count; row++) {
        count128 *sums = s->sums + (uint64_t)s->graphs[rows->first + row] * s->columns;
        for (unsigned column = 0; column < s->columns; column++, cell++) {
            count128 high = rows->high_words ? rows->high_words[cell] : 0;
            sums[column] = count_add(sums[column], high << 64 | rows->low_words[cell]);
        }
    }
    return GMINE_OK;
}

result_sink graph_sums_sink(graph_sums *sums)
{
    return (result_sink){.take_counts = add_vertices, .state = sums};
}
