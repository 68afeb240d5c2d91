/* Signs that a file which reads as an edge list is something else, or starts with something else. */
#pragma once

#include "io/layout/list_layout.h"

/* A first row of numbers that may be counts. Only the number of rows can tell. */
typedef struct {
    uint64_t line; /* 0 if it cannot be. */
    uint64_t edge_count;
} possible_counts;

/* Refuses what is surely not an edge list, and warns of what may not be. */
gmine_status check_sample(const text_source *source, const input_options *options, const row_sample *sample,
                          const list_layout *layout, possible_counts *counts);

void check_counts(const text_source *source, possible_counts counts, uint64_t rows);
