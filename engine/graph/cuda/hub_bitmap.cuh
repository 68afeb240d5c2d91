// A hub bitmap in device memory.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/graph/hub_bitmap.h"

namespace gmine
{

class device_hub_bitmap
{
public:
    static device_hub_bitmap square(cuda_graph &graph, uint32_t hub_count, bool directed);

    // For up to `most_hubs`, whose lists hold so many edges. Takes about as much memory as those do, but at
    // most `part` of what is left. It may be empty.
    static device_hub_bitmap triangle(cuda_graph &graph, const csr_view &lists, uint32_t most_hubs,
                                      uint64_t edges, bool numbers_edges, double part);

    const hub_bitmap &view() const { return view_; }

private:
    device_hub_bitmap(cuda_graph &graph, const csr_view &lists, hub_bitmap empty, bool numbers_edges);

    buffer<uint32_t> words_;
    hub_bitmap view_;
};

} // namespace gmine
