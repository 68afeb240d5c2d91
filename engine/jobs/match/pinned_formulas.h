/* Counts by vertex or edge from the closed forms of the orbits. */
#pragma once

#include "engine/jobs/rows/row_counts.h"
#include "engine/pattern/pattern.h"

/* The patterns are one plain graphlet, each with its pinned vertex or edge first. Creates a column for each
 * orbit among them, in their order, for counts below 2^bits. It may move the job to a GPU. */
gmine_status count_rows_by_formulas(running_job *job, const pattern_id *patterns, unsigned count,
                                    bool induced, row_kind kind, double bits, row_counts *counts);
