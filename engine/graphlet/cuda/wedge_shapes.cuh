// The two cases of the biclique kernels. Each names the centres of a root that it needs, and keeps one
// thread's part of the count.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/graphlet/bicliques.h"
#include "prims/cuda/warp.cuh"

namespace gmine
{

struct biclique_size {
    unsigned centres;
};

// A cycle is found from its highest vertex, so its centres are below the root too.
struct four_cycle {
    static constexpr bool centres_are_lower = true;
    partial_count count;

    __device__ explicit four_cycle(biclique_size /*plan*/) {}

    __device__ static uint32_t centres_of(const csr_view &graph, uint32_t root)
    {
        return in_degree_of(&graph, root);
    }

    // No centre has a higher degree than the root.
    __device__ static uint64_t most_wedges(const csr_view &graph, uint32_t root)
    {
        return uint64_t{in_degree_of(&graph, root)} * degree_of(&graph, root);
    }

    __device__ void add(uint32_t earlier_wedges) { count.sum += earlier_wedges; }
    __device__ void finish_task(count_total *total) { count.flush_if_large(total); }
    __device__ count128 sum() const { return count.sum; }
};

// CENTRES is the t of K2,t, or 0 for any. The test for larger ones would cost K2,3 a fifth of its speed.
template <unsigned CENTRES>
struct larger_biclique {
    static constexpr bool centres_are_lower = false;
    unsigned centres;
    count128 count = 0;

    __device__ explicit larger_biclique(biclique_size plan) : centres(plan.centres) {}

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
        if constexpr (CENTRES) {
            count = add_completed(count, earlier_wedges, CENTRES);
        } else if (earlier_wedges >= centres - 1) {
            count = add_many(count, earlier_wedges, centres);
        }
    }

    __device__ void finish_task(count_total * /*total*/) {}
    __device__ count128 sum() const { return count; }

private:
    // Not inlined: it is long, rarely reached, and would take the kernels' registers.
    __device__ __noinline__ static count128 add_many(count128 sum, uint32_t earlier_wedges, unsigned centres)
    {
        return add_completed(sum, earlier_wedges, centres);
    }
};

} // namespace gmine
