/* The pattern that a job's options describe. */
#pragma once

#include "api/options/options.h"

/* There must be one. Without a graph, its labels and anchors are not looked up. */
gmine_status read_patterns(gmine_context *context, const option_values *values, const gmine_graph *graph,
                           pattern_taker take, void *state);

/* Shows check() each query before a graph is loaded, unless they come from a pipe. */
typedef gmine_status (*pattern_checker)(gmine_context *context, const option_values *values,
                                        const given_pattern *given);
gmine_status check_patterns(gmine_context *context, const option_values *values, pattern_checker check);

/* A small pattern with no constraints but labels is shown as a census would show it. */
void write_counted_pattern(const query_graph *query, char text[QUERY_TEXT_SIZE]);
