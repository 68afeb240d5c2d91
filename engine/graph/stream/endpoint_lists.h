/* The lists from which wedges take their endpoints: for every centre, its neighbours within one range.
 *
 * Wedges from a root are counted by endpoint, so the endpoints can be taken a range at a time. A range's own
 * lists name its centres, and sorting them by centre turns them round. */
#pragma once

#include "engine/graph/operator.h"
#include "engine/graph/stream/contents.h"

BEGIN_C_LINKAGE

typedef struct {
    /* An offset for every 2^shift centres, so that a small range needs no array by vertex. Unless the shift
     * is 0, `centres` lies beside the items. */
    const uint64_t *offsets;
    const uint32_t *items, *centres;
    uint32_t shift;
    uint32_t first_vertex, end_vertex; /* Of the range, or of two and what lies between them. */
    const uint32_t
        *arcs; /* Beside the items, if asked for: the arc to the centre, numbered within the ranges. */
    uint64_t lower_arcs; /* Those of a second range come first. */
    uint64_t first_lower_arc, first_arc;
} endpoint_lists;

typedef struct {
    const uint32_t *list;
    uint32_t length;
} list_range;

HOST_DEVICE list_range endpoints_of(const endpoint_lists *lists, uint32_t centre)
{
    uint64_t start = lists->offsets[centre >> lists->shift];
    uint32_t length = (uint32_t)(lists->offsets[(centre >> lists->shift) + 1] - start);
    if (lists->shift) {
        uint32_t skipped = lower_bound_in_list(lists->centres + start, length, centre);
        start += skipped;
        length = lower_bound_in_list(lists->centres + start, length - skipped, centre + 1);
    }
    list_range found = {lists->items + start, length};
    return found;
}

HOST_DEVICE list_range endpoints_below(const endpoint_lists *lists, uint32_t centre, uint32_t vertex)
{
    list_range found = endpoints_of(lists, centre);
    found.length =
        vertex < lists->end_vertex ? lower_bound_in_list(found.list, found.length, vertex) : found.length;
    return found;
}

/* Those of a graph that is read in place. */
static inline endpoint_lists all_endpoints(const csr_view *graph)
{
    endpoint_lists lists = {
        graph->offsets, graph->neighbours, NULL, 0, 0, graph->vertex_count, NULL, 0, 0, 0};
    return lists;
}

/* From an item of the lists to its centre. */
HOST_DEVICE uint64_t arc_from_endpoint(const endpoint_lists *lists, const uint32_t *item)
{
    uint32_t number = lists->arcs[item - lists->items];
    return number < lists->lower_arcs ? lists->first_lower_arc + number
                                      : lists->first_arc + number - lists->lower_arcs;
}

/* The range's contents need WITH_OFFSETS, and this much to spare for each arc. */
enum { TRANSPOSING_BYTES = 16 };

/* Makes those of the work's resident range and a lower one, which may be the same. */
gmine_status transpose_ranges(job_memory *memory, work_unit work, const vertex_range *lower, bool keeps_arcs,
                              endpoint_lists *lists);

/* Which vertices of a wedge must lie below its root. */
typedef enum { ANY_WEDGES, ENDPOINTS_LOWER, ALL_LOWER } wedge_bounds;

/* Adds their wedges to a column of the streamed roots. */
gmine_status count_wedges(const gmine_graph *graph, work_unit work, const endpoint_lists *lists,
                          const vertex_range *roots, wedge_bounds bounds, uint64_t *wedges);

/* The steps behind those two, in which a thread takes one item. */
typedef enum { NUMBER_ARCS, FIND_OWNERS, FIND_OFFSETS, COUNT_WEDGES } endpoint_step;

typedef struct {
    endpoint_step step;
    uint64_t item_count;
    vertex_range range;
    endpoint_lists lists;
    uint32_t *values;
    uint64_t *words;
    wedge_bounds bounds;
} endpoint_plan;

/* An item of COUNT_WEDGES is a run of so many arcs, wherever they fall, so that a hub costs a thread no more.
 */
enum { ARCS_COUNTED_AT_ONCE = 16 };

HOST_DEVICE void count_wedges_from(const endpoint_plan *plan, uint64_t arc)
{
    const csr_view *lists = &plan->range.lists;
    uint64_t run_end = min_u64(arc + ARCS_COUNTED_AT_ONCE, plan->range.end[BY_ARC]);
    for (uint32_t root = owner_in(&plan->range, BY_ARC, arc); arc < run_end; root++) {
        uint64_t wedges = 0;
        for (uint64_t end = min_u64(run_end, lists->offsets[root + 1]); arc < end; arc++) {
            uint32_t centre = lists->neighbours[arc];
            wedges +=
                plan->bounds == ALL_LOWER && centre > root
                    ? 0
                    : endpoints_below(&plan->lists, centre, plan->bounds == ANY_WEDGES ? NO_VERTEX : root)
                          .length;
        }
        if (wedges) {
            atomic_add_u64(plan->words + root, wedges);
        }
    }
}

HOST_DEVICE void find_owner(const endpoint_plan *plan, uint64_t item, uint64_t arc)
{
    if (arc - plan->range.first[BY_ARC] < range_size(&plan->range, BY_ARC)) {
        plan->values[item] = owner_in(&plan->range, BY_ARC, arc);
    }
}

HOST_DEVICE void take_endpoint_step(const endpoint_plan *plan, uint64_t item)
{
    const endpoint_lists *lists = &plan->lists;
    uint64_t first_arc = plan->range.first[BY_ARC];
    uint64_t arcs = lists->lower_arcs + range_size(&plan->range, BY_ARC);
    switch (plan->step) {
    case NUMBER_ARCS:
        plan->values[item] = (uint32_t)item;
        break;
    case FIND_OWNERS:
        find_owner(plan, item,
                   lists->arcs ? arc_from_endpoint(lists, lists->items + item) : first_arc + item);
        break;
    case FIND_OFFSETS:
        plan->words[item] = item + 1 < plan->item_count
                                ? lower_bound_u32(lists->centres, arcs, (uint32_t)(item << lists->shift))
                                : arcs;
        break;
    default:
        count_wedges_from(plan, first_arc + item * ARCS_COUNTED_AT_ONCE);
    }
}

DECLARE_OPERATOR(run_endpoint_step, endpoint_plan)

END_C_LINKAGE
