/* Makes plans run with little scratch memory, so that small graphs reach the paths that large ones take. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/match/matching.h"

enum { ROOM_AMPLE, ROOM_TIGHT, ROOM_NONE, ROOM_KINDS };

/* It points into itself, so it must stay where it was begun. */
typedef struct {
    running_job job;
    backend operators;
    plan_operators plans;
} roomed_job;

void begin_with_room(gmine_graph *graph, unsigned room, roomed_job *roomed);
