/* An estimate of the mappings of any query. */
#pragma once

#include "engine/match/search/prepared_query.h"
#include "engine/sample/estimate.h"

/* The query must have been prepared with no chain, and for undivided work. */
gmine_status sample_query(const gmine_graph *graph, const prepared_query *prepared, sampling_goal goal,
                          work_unit work, estimate *mappings, sampling_summary *summary);
