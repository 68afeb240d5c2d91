/* The arcs around a link, in the whole graph or in a link_range, where some of them are stand-ins. */
#pragma once

#include "engine/graphlet/passes/arcs.h"

HOST_DEVICE uint32_t link_root(const graphlet_columns *columns, uint64_t arc)
{
    const link_range *range = &columns->range;
    return range->root_count
               ? range->first_root +
                     (uint32_t)segment_of(columns->graph.offsets + range->first_root, range->root_count, arc)
               : columns->graph.neighbours[reverse_of(columns, arc)];
}

HOST_DEVICE uint64_t link_reverse(const graphlet_columns *columns, uint64_t arc)
{
    return columns->range.root_count ? arc + columns->range.arc_count : reverse_of(columns, arc);
}

/* As head_to_common(). */
HOST_DEVICE uint64_t link_chord(const graphlet_columns *columns, uint64_t arc, uint64_t common)
{
    const link_range *range = &columns->range;
    return range->root_count ? range->first_arc + 2 * range->arc_count + columns->common_starts[arc] + common
                             : head_to_common(columns, arc, common);
}

HOST_DEVICE uint32_t triangles_on_chord(const graphlet_columns *columns, uint64_t arc, uint64_t common)
{
    return columns->range.root_count ? columns->range.chord_triangles[columns->common_starts[arc] + common]
                                     : common_count(columns, head_to_common(columns, arc, common));
}

HOST_DEVICE uint32_t degree_of_head(const graphlet_columns *columns, uint64_t arc)
{
    const link_range *range = &columns->range;
    uint32_t head = columns->graph.neighbours[arc];
    return range->root_count ? degree_in_runs(range->degree_runs, range->degree_run_count, head)
                             : degree_of(&columns->graph, head);
}
