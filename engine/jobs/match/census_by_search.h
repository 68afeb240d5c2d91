/* A census from one search for each pattern.
 *
 * The search branches once for each class of twins, and counts leaves without visiting them. So it takes
 * moments on a graph of few such classes, however dense it is. Elsewhere it is far slower than plans, and has
 * no estimate, so it only gets a turn before them. */
#pragma once

#include "engine/jobs/job.h"
#include "engine/pattern/tally.h"

/* Fills an empty tally with non-induced counts, or leaves it empty if that takes too large a share of the
 * time that the census would otherwise take. */
gmine_status try_census_by_search(const running_job *job, unsigned size, time_estimate otherwise,
                                  pattern_tally *counts);
