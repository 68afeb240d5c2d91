/* The passes of a typed census on a graph that is streamed. Labels are still read from one array. */
#pragma once

#include "engine/typed/typed_passes.h"

enum { MAX_STREAMED_TYPED_SIZE = 4 };

/* Needs a plan with its labels and counters, and work with a room. */
gmine_status stream_typed_pass(const gmine_graph *graph, const typed_plan *plan, typed_pass pass,
                               work_unit work);
