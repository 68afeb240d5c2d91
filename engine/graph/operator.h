/* The one form of operator: run(graph, plan, work, sink).
 *
 * The plan says what to find, the work from which roots, and the sink where the results go. An operator
 * reports progress as it goes, and returns GMINE_CANCELLED soon after a request to stop. The partitions of a
 * work mean the same on both back ends, because each rank chooses its device for itself. */
#pragma once

#include "engine/graph/placement.h"
#include "engine/runtime/sink.h"
#include "engine/runtime/work.h"

/* cpu_NAME or cuda_NAME, whichever serves the graph where it now is. */
#define BACK_END(graph, name) (ON_GPU(graph) ? cuda_##name : cpu_##name)

/* Declares the two back ends' versions of an operator, and defines the operator itself, which picks one. */
#define DECLARE_OPERATOR(name, Plan)                                                                         \
    gmine_status cpu_##name(const gmine_graph *graph, const Plan *plan, work_unit work, result_sink sink);   \
    gmine_status cuda_##name(const gmine_graph *graph, const Plan *plan, work_unit work, result_sink sink);  \
    static inline gmine_status name(const gmine_graph *graph, const Plan *plan, work_unit work,              \
                                    result_sink sink)                                                        \
    {                                                                                                        \
        RETURN_IF_FAILED(work.room ? GMINE_OK : graph_make_whole(graph, work));                              \
        return BACK_END(graph, name)(graph, plan, work, sink);                                               \
    }
