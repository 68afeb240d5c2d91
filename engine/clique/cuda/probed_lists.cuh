// Where the edges among a root's out-neighbours are looked up: in the whole graph, or in one range of it.
#pragma once

#include "engine/graph/cuda/hub_bitmap.cuh"
#include "engine/graph/stream/vertex_range.h"

namespace gmine
{

struct probed_lists {
    const uint64_t *offsets;
    const uint32_t *items;
    uint32_t first_vertex, vertex_count;
    hub_bitmap hubs; // They are all in the range.

    __device__ bool has(uint32_t vertex) const { return vertex - first_vertex < vertex_count; }
};

// Owns the hub bitmap, which takes at most `part` of the memory that is left.
class probed_range
{
public:
    probed_range(cuda_graph &graph, const vertex_range &range, bool numbers_edges, double part)
        : hubs_(device_hub_bitmap::triangle(
              graph, range.lists,
              range.end[BY_VERTEX] == graph.facts.vertex_count ? range_size(&range, BY_VERTEX) : 0,
              range_size(&range, BY_EDGE), numbers_edges, part)),
          view_{range.lists.out_offsets, range.lists.out_neighbours,
                static_cast<uint32_t>(range.first[BY_VERTEX]),
                static_cast<uint32_t>(range_size(&range, BY_VERTEX)), hubs_.view()}
    {
    }

    const probed_lists &view() const { return view_; }

private:
    device_hub_bitmap hubs_;
    probed_lists view_;
};

} // namespace gmine
