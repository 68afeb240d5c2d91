/* Fills a plan's columns on a back end, and solves its equations. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/graphlet/formula_plan.h"

/* For a plan with no root: one count for each equation, which may be COUNT_OVERFLOW. */
gmine_status terms_count_graph(const running_job *job, const formula_plan *plan, count128 *counts);

/* The counts of consecutive ranks or edge numbers, row by row. */
typedef struct {
    uint64_t first, count;
    const uint64_t *low_words;
    const uint64_t *high_words; /* NULL if all counts are below 2^63. */
} counted_rows;

typedef gmine_status (*row_sink)(void *user, const counted_rows *rows);

/* For a plan rooted at a vertex or an edge. */
gmine_status terms_count_rows(const running_job *job, const formula_plan *plan, row_sink sink, void *user);
