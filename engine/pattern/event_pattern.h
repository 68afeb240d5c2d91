/* A temporal pattern: arcs in the order of time, between roles that are numbered as they first appear. */
#pragma once

#include "prims/portable.h"

enum {
    MAX_PATTERN_EVENTS = 10,
    MAX_EVENT_ROLES = MAX_PATTERN_EVENTS + 1,
    MOTIF_GRID_SIDE = 6,
    MOTIF_COUNT = 36
};

typedef struct {
    uint8_t from, to;
} role_arc;

typedef struct {
    uint8_t event_count, role_count;
    role_arc arcs[MAX_PATTERN_EVENTS];
} event_pattern;

/* Codes, or ANY_LABEL. */
typedef struct {
    bool are_given;
    uint32_t of_roles[MAX_EVENT_ROLES], of_arcs[MAX_PATTERN_EVENTS];
} event_labels;

HOST_DEVICE role_arc arc_between(unsigned from, unsigned to)
{
    role_arc arc = {(uint8_t)from, (uint8_t)to};
    return arc;
}

/* Once `first` is called 0>1, the place of an arc among 0>1, 1>0, 0>2, 2>0, 1>2 and 2>1. */
HOST_DEVICE unsigned place_in_grid(role_arc first, role_arc arc)
{
    unsigned from = 2U - 2U * (arc.from == first.from) - (arc.from == first.to);
    unsigned to = 2U - 2U * (arc.to == first.from) - (arc.to == first.to);
    return 2 * (from + to - 1) + (from > to);
}

/* The three-event patterns are numbered along the rows of the grid of Paranjape, Benson and Leskovec (2017).
 */
HOST_DEVICE unsigned motif_of(role_arc first, role_arc second, role_arc third)
{
    return MOTIF_GRID_SIDE * (MOTIF_GRID_SIDE - 1 - place_in_grid(first, second)) +
           place_in_grid(first, third);
}

static inline event_pattern pattern_of_motif(unsigned motif)
{
    static const role_arc arcs[] = {{0, 1}, {1, 0}, {0, 2}, {2, 0}, {1, 2}, {2, 1}};
    unsigned second = MOTIF_GRID_SIDE - 1 - motif / MOTIF_GRID_SIDE;
    unsigned third = motif % MOTIF_GRID_SIDE;
    event_pattern pattern = {
        3, (uint8_t)(second < 2 && third < 2 ? 2 : 3), {arcs[0], arcs[second], arcs[third]}};
    return pattern;
}
