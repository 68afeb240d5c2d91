#include <string.h>

#include "engine/backend/copy_operators.h"

static gmine_status copy_lists(gmine_graph *graph, const csr_view *target)
{
    const csr_view *source = &graph->host;
    if (target->offsets) {
        memcpy(target->offsets, source->offsets,
               ((size_t)source->vertex_count + 1) * sizeof *source->offsets);
    }
    if (target->neighbours) {
        memcpy(target->neighbours, source->neighbours, 2 * source->edge_count * sizeof *source->neighbours);
    }
    if (target->out_neighbours) {
        memcpy(target->out_offsets, source->out_offsets,
               ((size_t)source->vertex_count + 1) * sizeof *source->out_offsets);
        memcpy(target->out_neighbours, source->out_neighbours,
               source->edge_count * sizeof *source->out_neighbours);
    }
    if (target->directions) {
        memcpy(target->directions, source->directions, 2 * source->edge_count);
    }
    return GMINE_OK;
}

const copy_operators cpu_copies = {copy_lists};
