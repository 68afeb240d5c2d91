// The lists from which wedges take their endpoints.
//
// Counting wedges reads each list many times and at random, which is very slow over the bus. In combined mode
// the endpoints are therefore taken one range of vertices at a time: a single pass over the lists, in order,
// copies each one's part of the range to the device.
#pragma once

#include <functional>

#include "engine/graph/cuda/graph.cuh"
#include "prims/binary_search.h"

namespace gmine
{

struct endpoint_lists {
    const uint64_t *offsets;
    const uint32_t *items;
    uint32_t first_vertex, end_vertex; // Of the range.

    __device__ const uint32_t *of(uint32_t centre) const { return items + offsets[centre]; }
    __device__ uint32_t count(uint32_t centre) const { return offsets[centre + 1] - offsets[centre]; }
    __device__ uint32_t count_below(uint32_t centre, uint32_t vertex) const
    {
        return lower_bound_in_list(of(centre), count(centre), vertex);
    }
};

// Calls visit(lists, step of the work). Unless copying pays, the only range is the graph itself.
void for_each_endpoint_range(cuda_graph &graph, work_unit work,
                             const std::function<void(const endpoint_lists &, work_unit)> &visit);

} // namespace gmine
