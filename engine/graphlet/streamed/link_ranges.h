/* The links of a streamed graph, for one range of roots at a time.
 *
 * Idea: a root's link holds all that its wheels, its cliques and its side of a diamond need. The lists of its
 * neighbours pass by once to fill it. What is then counted on an arc, or on a chord, is added to the host's
 * column when the range leaves.
 *
 * Limit: links take 24 bytes a triangle, and several times that with columns, so they make many ranges. */
#pragma once

#include "engine/graphlet/streamed/host_columns.h"
#include "engine/graphlet/streamed/link_steps.h"

typedef gmine_status (*link_visitor)(void *state, link_step_plan *links, work_unit work);

typedef struct {
    host_columns *host; /* With the triangles by edge and by arc. */
    unsigned triangle_place;
    const uint64_t
        *link_starts; /* By vertex, and one more: the common neighbours of the arcs before its own. */

    bool credits[SHAPE_COUNT];    /* The columns that the visitor adds to, */
    unsigned places[SHAPE_COUNT]; /* and where the host has them. */
    unsigned spare_bytes_per_arc;
    link_visitor visit;
    void *state;
} link_sweep;

gmine_status sweep_links(const link_sweep *sweep, work_unit work);
