/* The embedding table in host memory. engine/expand/embedding_table.h says what its levels mean. */
#pragma once

#include "engine/expand/embedding_table.h"

typedef struct {
    uint64_t row_count, capacity;
    uint64_t *starts; /* The number of each row's first candidate, and then the total. */
} table_level;

typedef struct {
    const gmine_graph *graph;
    const work_unit *work;
    table_view view;
    table_level levels[MAX_LEVELS];
    uint8_t *valid;
    uint64_t valid_capacity;
    flat_rows flat;
} cpu_table;

gmine_status cpu_aggregate(void *table, unsigned level, const expansion_step *step,
                           const pattern_coding *coding, signed_tally *tally);
