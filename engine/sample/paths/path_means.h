/* Estimates from random paths down a search.
 *
 * Idea: a path that had so many choices at each step stands for their product, and the mean of those values
 * is the count (Knuth, Math. Comp. 1975). As in ScaleGPM (VLDB 2025), paths are taken until the spread of
 * their values says that the error is met.
 *
 * Limits: that spread is itself estimated, and misleads if a few paths that were never drawn hold much of the
 * count. So it is trusted only once it rests on some hundreds of paths of like value. Until then a row gets a
 * much wider interval, which holds whatever the values. */
#pragma once

#include "engine/graph/memory/job_memory.h"
#include "engine/sample/estimate.h"
#include "engine/sample/paths/path_steps.h"

/* The most paths that are followed at once. */
uint64_t paths_in_a_batch(uint64_t bytes_per_path);

/* The plan needs its query or cliques, and its number of rows. No path's value in a row exceeds its bound. */
gmine_status sample_paths(job_memory *memory, path_plan *plan, uint64_t batch, const long double *bounds,
                          sampling_goal goal, work_unit work, estimate *rows, sampling_summary *summary);
