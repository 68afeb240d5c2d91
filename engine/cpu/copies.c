#include <string.h>

#include "engine/backend/copy_operators.h"

static gmine_status copy_lists(gmine_graph *graph, const graph_view *target)
{
    const graph_view *source = &graph->host;
    if (target->offsets) {
        memcpy(target->offsets, source->offsets,
               ((size_t)source->vertex_count + 1) * sizeof *source->offsets);
    }
    if (target->neighbours) {
        memcpy(target->neighbours, source->neighbours, 2 * source->edge_count * sizeof *source->neighbours);
    }
    if (target->upper) {
        memcpy(target->upper_offsets, source->upper_offsets,
               ((size_t)source->vertex_count + 1) * sizeof *source->upper_offsets);
        memcpy(target->upper, source->upper, source->edge_count * sizeof *source->upper);
    }
    if (target->directions) {
        memcpy(target->directions, source->directions, 2 * source->edge_count);
    }
    return GMINE_OK;
}

const copy_operators cpu_copies = {copy_lists};
