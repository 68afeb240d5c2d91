/* Turns the homomorphism counts of vertices or edges into the rows of a formula plan, a batch at a time. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/graphlet/plan/formula_plan.h"

/* It starts with `memory.graph`, the plan and the columns set. */
typedef struct {
    job_memory memory;
    const formula_plan *plan;
    graphlet_columns *columns; /* Their `rows` are the batch. */
    uint64_t capacity;
    uint64_t *words;
} row_solver;

/* Takes about so many bytes of job memory. Call row_solver_free() even after a failure. */
gmine_status row_solver_start(row_solver *solver, work_unit work, uint64_t bytes);

/* Calls find_homs() to fill in each batch of these rows, and gives the sink their counts. */
gmine_status solve_rows(row_solver *solver, uint64_t first, uint64_t end,
                        gmine_status (*find_homs)(void *state, work_unit work), void *state, work_unit work,
                        result_sink sink);

void row_solver_free(row_solver *solver);

/* The same for the graph's own counts, by the numbers of the plan's homomorphism counts. */
void solve_totals(const formula_plan *plan, const count128 *homs, result_sink sink);
