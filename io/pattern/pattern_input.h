/* From the options `pattern` and `pattern-labels` to a pattern: a name, edges, or a file. */
#pragma once

#include "match.h"
#include "options.h"

/* Fills in the request's pattern and kind. Without a graph, labels are checked but not looked up. */
gmine_status pattern_read(gmine_context *context, const option_values *values, const gmine_graph *graph,
                          match_request *request);

/* False for a pipe, which the job itself must be the only one to read. */
bool pattern_can_be_read_twice(const char *pattern);
