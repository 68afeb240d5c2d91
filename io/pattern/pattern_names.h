/* Patterns by name. */
#pragma once

#include "engine/pattern/query.h"

/* Leaves the query empty if the text is no name. */
gmine_status find_named_pattern(gmine_context *context, const char *text, bool directed, query_graph *query);

/* Such as "4-cylce", which starts as an edge does. */
bool is_like_family_name(const char *text);

/* For text that is no pattern at all. */
gmine_status refuse_unknown_pattern(gmine_context *context, const char *text, bool directed);
