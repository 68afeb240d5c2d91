/* Counts of patterns that arrive in any numbering, and some of which are corrections. */
#pragma once

#include "engine/pattern/tally.h"

BEGIN_C_LINKAGE

typedef struct {
    pattern_id pattern;
    int64_t count;
} raw_count;

/* A zeroed one is empty. */
typedef struct {
    pattern_tally added, removed;
    pthread_mutex_t lock;
} signed_tally;

/* Makes the patterns canonical in place, on all threads if they are many, and adds them. Several threads may
 * call this at once. */
gmine_status signed_tally_add(gmine_context *context, signed_tally *tally, raw_count *counts, size_t count);

/* Adds the patterns whose net count is not zero. */
gmine_status signed_tally_settle(gmine_context *context, const signed_tally *tally, pattern_tally *net);

void signed_tally_free(signed_tally *tally);

END_C_LINKAGE
