/* Text ids that a person would take for one, such as "Medici", "MEDICI" and "Medici.". */
#pragma once

#include "engine/graph/edge_list.h"
#include "io/text/text_source.h"

/* Tells of one such pair. Only the first 65,536 ids are compared, since no larger list is typed by
 * hand. */
gmine_status tell_of_similar_ids(const text_source *source, const edge_list *edges);
