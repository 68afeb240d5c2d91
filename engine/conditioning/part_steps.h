/* The steps of conditioning, as plain data for either back end.
 *
 * An item is one candidate: an arc for the pattern's first edge, or one for the next vertex of a part between
 * hubs. A thread counts all that follows from it. If it meets a part between hubs that has no count yet, it
 * asks for that, and the item is taken again later. So no thread ever waits for another. */
#pragma once

#include "engine/conditioning/parts.h"

BEGIN_C_LINKAGE

enum { ITEMS_PER_RUN = 8, TOTAL_ROWS = 64 };

static const char conditioning_stage[] = "counting around hubs";

typedef struct {
    uint32_t key_count;
    uint32_t asked_sizes; /* A bit for the size of each part asked for since the host looked. */
} part_requests;

/* The parts between hubs: a hash table, and its slots in the order in which they were taken. */
typedef struct {
    uint64_t *keys;
    count_total *counts;
    uint8_t *is_counted;
    uint32_t *slots;
    part_requests *requests;
    uint32_t slot_count; /* A power of 2. */
} part_table;

enum { BYTES_PER_PART_SLOT = 64 }; /* With those of a part_step's arrays. */

typedef enum {
    STEP_MEASURE_PARTS, /* By key: the items of those of `part_size`. Smaller ones are counted by now. */
    STEP_COUNT_PARTS,   /* This and the next are by run of the batch's items. */
    STEP_COUNT_ARCS
} part_step_kind;

typedef struct {
    csr_view graph;
    const part_plan *plan;
    part_table table;
    part_step_kind kind;

    /* Some of the table's slots, with the number of items that each has, and the sums of those. */
    const uint32_t *slots;
    uint32_t *lengths;
    uint64_t *starts;
    uint32_t key_count, part_size;

    /* The batch. */
    uint64_t first_item, end_item;
    uint8_t *is_done;

    partition arcs;
    count_total *totals; /* TOTAL_ROWS of them, to spread the additions. */
    row_counters rows;
    row_credit credit;
} part_step;

HOST_DEVICE uint64_t tasks_of_step(const part_step *step)
{
    return step->kind == STEP_MEASURE_PARTS ? step->key_count
                                            : divide_up(step->end_item - step->first_item, ITEMS_PER_RUN);
}

/* The step holds the sink. */
DECLARE_OPERATOR(run_part_step, part_step)

END_C_LINKAGE
