// The shapes that consist of wedges between the same two vertices. Each names the middles of a root that it
// needs, and keeps one thread's part of the count.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "prims/cuda/warp.cuh"

namespace gmine
{

// A cycle is found from its highest vertex, so its middles are below the root too.
struct four_cycle {
    static constexpr const char *stage = "counting 4-cycles";
    static constexpr uint32_t centres = 2;
    partial_count count;

    __device__ static uint32_t centres_of(const csr_view &graph, uint32_t root)
    {
        return in_degree_of(&graph, root);
    }

    // No middle has a higher degree than the root.
    __device__ static uint64_t most_wedges(const csr_view &graph, uint32_t root)
    {
        return uint64_t{in_degree_of(&graph, root)} * degree_of(&graph, root);
    }

    __device__ void add(uint32_t earlier_wedges) { count.sum += earlier_wedges; }
    __device__ void finish_task(count_total *total) { count.flush_if_large(total); }
    __device__ count128 sum() const { return count.sum; }
};

struct k23 {
    static constexpr const char *stage = "counting common neighbours";
    static constexpr uint32_t centres = 3;
    count128 twice = 0; // Under 2^64 additions, each of less than 2^64.

    __device__ static uint32_t centres_of(const csr_view &graph, uint32_t root)
    {
        return degree_of(&graph, root);
    }

    __device__ static uint64_t most_wedges(const csr_view & /*graph*/, uint32_t /*root*/)
    {
        return UINT32_MAX;
    }
    __device__ void add(uint32_t earlier_wedges)
    {
        uint64_t ordered_pairs = uint64_t{earlier_wedges} * (earlier_wedges - 1);
        twice += ordered_pairs;
    }
    __device__ void finish_task(count_total * /*total*/) {}
    __device__ count128 sum() const { return twice / 2; }
};

} // namespace gmine
