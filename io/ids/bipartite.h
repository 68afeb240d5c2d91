/* Gives the two columns ids of their own. */
#pragma once

#include "engine/graph/edge_list.h"

/* The vertices become the ids of the first column, then those of the second. */
gmine_status separate_sides(gmine_context *context, edge_list *edges);

/* The same where each column declares its vertices, as slots from 0 that are named from ids.first. */
gmine_status separate_declared_sides(gmine_context *context, const uint32_t counts[2], edge_list *edges);
