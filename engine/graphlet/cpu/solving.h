#pragma once

#include "engine/graphlet/columns.h"

/* STEP_SOLVE, a row at a time. */
gmine_status solve_by_rows(work_unit work, const graphlet_columns *columns);
