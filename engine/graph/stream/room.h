/* Whether a job streams the graph, and in how much memory. */
#pragma once

#include "engine/graph/graph.h"
#include "engine/runtime/work.h"

/* A room below this comes from a test, and is the number of parts to cut the graph into. */
enum { LEAST_ROOM = 16 << 10 };

enum { LEAST_POOL = 512 << 10, DEVICE_PAGE = 2 << 20 };

static inline uint64_t list_bytes(const graph_facts *facts)
{
    return 12 * facts->edge_count + 16 * (uint64_t)facts->vertex_count;
}

/* What the job would need if it read the graph in place. */
typedef struct {
    uint64_t host_bytes, device_bytes; /* For its own arrays, on the CPU or on a GPU. */
} needs_in_place;

/* Sets work->room, alike on all ranks: if one streams, all do. A budget that is too small for any range is an
 * error. */
gmine_status choose_streaming(const gmine_graph *graph, needs_in_place needs, work_unit *work);

/* For a job that holds arrays of its own meanwhile. */
static inline work_unit with_part_of_room(work_unit work, double part)
{
    work.room =
        work.room < LEAST_ROOM ? work.room : max_u64(LEAST_ROOM, (uint64_t)(part * (double)work.room));
    return work;
}
