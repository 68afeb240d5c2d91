/* Where the ids of the sampled rows come again. Ids of edges recur, and the words of titles do not. */
#pragma once

#include "io/layout/list_layout.h"

typedef struct {
    size_t lone_rows; /* Those that share no id with another row. */
    size_t lone_row;  /* One of them. */
    bool ends_share_ids;
    /* The distinct values in the column after the ends, and how many of those are ids too. */
    size_t next_values, next_ids;
    bool next_is_text;
} id_overlap;

gmine_status find_id_overlap(gmine_context *context, const row_sample *sample, const list_layout *layout,
                             id_overlap *overlap);
