// A CSR that a GPU can read.
#pragma once

#include "engine/graph/back_ends.h"
#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

struct graph_arrays {
    buffer<uint64_t> offsets, out_offsets;
    buffer<uint32_t> neighbours, out_neighbours, labels;
    buffer<uint8_t> directions;
    std::array<buffer<uint64_t>, 2> scratch; // Left over from building, as the jobs' arena.

    csr_view view(const graph_facts &facts) const
    {
        return {facts.vertex_count, facts.edge_count,      offsets.data(),    neighbours.data(),
                out_offsets.data(), out_neighbours.data(), directions.data(), labels.data()};
    }
};

} // namespace gmine

struct cuda_graph {
    explicit cuda_graph(const gmine_graph &owner);

    // Those that are on the host, until they move or the graph ends.
    void pin_host_lists();

    // Returns whether the lists are so large that they are best left on the host, and streamed.
    bool choose_mode();

    // Copies the arrays to where the mode wants them. `built` holds them if they were built on the device;
    // otherwise they come from the host, and `pages` may say where each part goes.
    void place(gmine::graph_arrays *built, work_unit work, const page_choice *pages = nullptr);

    const gmine_graph &graph;
    const graph_facts &facts;
    cuda_device &device;
    gmine::device_memory memory;
    gmine::graph_arrays arrays;
    csr_view view{};
    uint64_t bytes_for_lists = 0;

private:
    struct unpin {
        void operator()(void *start) const { (void)cudaHostUnregister(start); }
    };

    std::array<std::unique_ptr<void, unpin>, CSR_ARRAYS> pinned_;
    uint64_t bytes_available_; // Before anything was allocated for this graph.
};

namespace gmine
{

// Runs an operator on the graph's device.
template <class Body>
gmine_status with_cuda_graph(const gmine_graph *graph, Body body) noexcept
{
    return guarded(graph->placement->cuda->device, [&] { body(*graph->placement->cuda); });
}

} // namespace gmine
