/* Ids that were read as they stand, but may not be the vertices that the user means. */
#pragma once

#include "engine/graph/edge_list.h"
#include "io/text/text_source.h"

/* Tells of missing values, of numbers that have lost digits, and of names that are nearly the same. `columns`
 * are those of the ends. */
gmine_status tell_of_doubtful_ids(const text_source *source, const size_t columns[2], const edge_list *edges);
