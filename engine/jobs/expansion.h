/* A job that is one expansion. */
#pragma once

#include "engine/expand/expansion.h"
#include "engine/jobs/job.h"

/* Estimates it, settles the device, says if it will be long, and runs it. `counts` may be NULL. */
gmine_status expansion_place_and_run(running_job *job, expansion_program *program, const char *advice,
                                     pattern_tally *counts);
