/* Temporal patterns. Each method is a series of steps over an index of one period's events, and in a step a
 * thread takes one item at a time.
 *
 *   index_steps.h     builds the index
 *   star_steps.h      counts the three-event patterns on a pair or a star, by the sums in motif_terms.h
 *   triangle_steps.h  and those on a triangle
 *   match_steps.h     backtracks, for any pattern */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/graph/operator.h"
#include "engine/pattern/event_pattern.h"
#include "engine/temporal/event_index.h"

BEGIN_C_LINKAGE

static const char temporal_stage[] = "following events";

typedef enum {
    BOUND_EVENTS,
    KEY_BY_VERTEX,
    KEY_BY_HIGHER_END,
    KEY_BY_LOWER_END,
    MARK_LISTS,
    NUMBER_LISTS,
    TABULATE_PAIRS,
    COUNT_STARS,
    WEIGH_ENTRIES,
    CREDIT_LEAVES,
    FIND_TRIANGLES,
    COUNT_TRIANGLE_PARTS,
    MEASURE_ROOTS,
    MATCH_EVENTS
} step_kind;

/* Part of the work on three vertices that are all joined. Their roles rise with their numbers. */
typedef struct {
    uint32_t vertices[3];
    index_range pairs[3]; /* Each is that of the other two. */
    uint32_t owned_end;   /* An instance counts here if its first event is before this one. */
    index_range items;    /* Among the entries of the two shorter pairs. */
} triangle_part;

typedef struct {
    step_kind kind;
    uint64_t item_count;
    event_index index;
    bool of_pairs;  /* Which lists are being made. */
    unsigned sides; /* For WEIGH_ENTRIES and CREDIT_LEAVES: a bit for each of a pair's two events. */

    /* Counts go to the rows of their vertices, or else to any row, so that threads seldom meet. */
    row_counters counters;
    uint32_t spread_rows; /* 0 to count by vertex. */
    bool subtracts;

    event_pattern pattern;
    uint32_t root_count;
    uint64_t first_task;
    uint16_t *playable; /* By event: a bit for each arc whose labels it has. NULL for all. */

    /* A listing has the events of the instances from `skipped` on, in the order that they are found. */
    uint32_t *listed;
    uint64_t skipped, listed_capacity;
} temporal_step;

/* They wait in the first array of sums. */
HOST_DEVICE uint64_t triangle_part_capacity(const event_index *index)
{
    return 2 * index->ticks.count * sizeof *index->sums[0] / sizeof(triangle_part);
}

gmine_status cpu_run_temporal_step(const gmine_graph *graph, const temporal_step *step, work_unit work);
gmine_status cuda_run_temporal_step(const gmine_graph *graph, const temporal_step *step, work_unit work);

/* No step reads the graph's own lists, so they may stay on the host. */
static inline gmine_status run_temporal_step(const gmine_graph *graph, temporal_step *step, step_kind kind,
                                             uint64_t item_count, work_unit work)
{
    step->kind = kind;
    step->item_count = item_count;
    return BACK_END(graph, run_temporal_step)(graph, step, work);
}

uint64_t index_bytes_per_event(const gmine_graph *graph);
gmine_status allocate_event_index(job_memory *memory, work_unit work, uint32_t capacity, event_index *index);

/* Fills the step's index with the graph's events from `first` on. */
gmine_status index_events(const gmine_graph *graph, work_unit work, uint64_t first, uint32_t count,
                          temporal_step *step);

/* Adds, to a column for each of them, the three-event patterns among all events in the index. */
gmine_status count_indexed_motifs(const gmine_graph *graph, work_unit work, temporal_step *step);

/* Numbers the tasks of MATCH_EVENTS. */
gmine_status measure_roots(const gmine_graph *graph, work_unit work, temporal_step *step,
                           uint64_t *task_count);

END_C_LINKAGE
