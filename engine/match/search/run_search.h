/* Runs a prepared query to its end, on the back end where the graph is. Any budget gives the same
 * result. With `device: auto`, a search that lasts moves the graph to a GPU, and starts again there. */
#pragma once

#include "engine/match/search/prepared_query.h"
#include "engine/match/search/searches.h"

/* This rank's matches that keep the query's order: modulo a number below 2^63, or with 0 perhaps
 * COUNT_OVERFLOW. */
gmine_status search_count(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                          uint64_t modulus, work_unit work, count128 *count);

/* The same from each of fewer than 2^30 roots, whose arrays are on the host. The query must not be absent. */
gmine_status search_from_roots(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                               uint64_t modulus, search_roots roots, work_unit work);

/* Each row has the graph's vertex for each role. */
gmine_status search_list(const gmine_graph *graph, const prepared_query *query, search_budget budget,
                         work_unit work, result_sink sink);
