/* The part of a job that one call of an operator does. It is passed by value, so no call can change what its
 * caller goes on with. */
#pragma once

#include "engine/runtime/context.h"
#include "prims/partition.h"

BEGIN_C_LINKAGE

typedef struct {
    gmine_context *context;
    partition roots;    /* Those that are this rank's. */
    double deadline;    /* Past it, the work stops as if cancelled. 0 for none. */
    double from, to;    /* The part of the job's progress that it makes up. */
    const char *stage;  /* If not NULL, reported in place of the operators' own stages. */
    const char *advice; /* For a user who is told that it will take long. NULL if it tells no time. */
    uint64_t room;      /* The bytes that ranges of the graph may take, or 0 if it is read in place. */
    struct vertex_range *range; /* While streaming: the range that stays. Its vertices are then the roots. */
} work_unit;

static inline work_unit whole_work(gmine_context *context)
{
    work_unit work = {context, {0, 1}, 0, 0, 1, NULL, NULL, 0, NULL};
    return work;
}

/* For what every rank does all of. */
static inline work_unit work_undivided(work_unit work)
{
    work.roots = whole_work(work.context).roots;
    return work;
}

/* A step that takes the work from `done` to `end`, out of `total`. */
static inline work_unit work_step(work_unit work, double done, double end, double total)
{
    double unit = total > 0 ? (work.to - work.from) / total : 0;
    work.to = work.from + end * unit;
    work.from += done * unit;
    return work;
}

/* For a method that estimates its own time, and is all that is left of the job. The advice may be empty. */
static inline work_unit work_with_advice(work_unit work, const char *advice)
{
    work.advice = advice;
    return work;
}

/* As context_progress(), with the fraction of this work that is done. */
gmine_status work_progress(work_unit work, const char *stage, double fraction);

END_C_LINKAGE
