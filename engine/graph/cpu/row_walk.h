/* Goes through the rows of an edge list on all threads. */
#pragma once

#include "engine/graph/edge_list.h"
#include "engine/runtime/work.h"

/* The parts are equal ranges of the rows, the same in every walk. One thread gets all pieces of a part. */
typedef void (*row_visitor)(void *job, unsigned part, const packed_edge *rows, uint64_t count);

unsigned row_part_count(const gmine_context *context, const edge_list *edges);

gmine_status walk_rows(work_unit work, const edge_list *edges, unsigned part_count, row_visitor visit,
                       void *job);
