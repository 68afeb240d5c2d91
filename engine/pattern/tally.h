/* A count for each pattern, growing as patterns are added. */
#pragma once

#include "engine/pattern/pattern.h"
#include "engine/runtime/work.h"
#include "prims/count128.h"

BEGIN_C_LINKAGE

typedef struct {
    pattern_id pattern;
    count128 count;
} pattern_count;

/* A zeroed tally is empty. */
typedef struct pattern_tally {
    pattern_count *rows;
    size_t row_count;
    size_t capacity;
    size_t *index; /* An open hash table of twice the capacity, holding row numbers from 1. */
} pattern_tally;

/* Adding 0 makes a row too. Patterns are compared as they are, so canonicalise first where that matters. */
gmine_status tally_add(gmine_context *context, pattern_tally *tally, const pattern_id *pattern,
                       count128 count);
gmine_status tally_add_all(gmine_context *context, pattern_tally *tally, const pattern_tally *more);

/* NULL if the pattern has no row. */
pattern_count *tally_find(const pattern_tally *tally, const pattern_id *pattern);

/* Into the order of pattern_compare(). */
void tally_sort(pattern_tally *tally);

/* Gives every rank the rows of all, with their counts summed. */
gmine_status allreduce_tally(work_unit work, pattern_tally *tally);

void tally_free(pattern_tally *tally);

END_C_LINKAGE
