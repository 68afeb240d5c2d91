/* Runs the methods that a system of equations has chosen. */
#pragma once

#include "engine/equations/equations.h"

static inline scratch_budget budget_of_system(const equation_system *system)
{
    return system->budget ? *system->budget : match_budget(system->graph);
}

/* Of filling all columns that its closed forms read. */
time_estimate columns_time(const equation_system *system);

/* Gives every equation its sum, over all ranks. With pins, it also adds this rank's part to the rows. */
gmine_status run_methods(equation_system *system, work_unit work, row_counters rows);
