// The pair tables of as many vertices at a time as the budget allows.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/match/pair_tables.h"
#include "engine/runtime/cuda/fitting_ranges.cuh"

namespace gmine
{

class device_pair_tables
{
public:
    // Takes memory for `most_slots`, or for the largest table if that is more. Only `owners` get any slots.
    device_pair_tables(cuda_graph &graph, partition owners, uint64_t most_slots);

    items_by_vertex slots() const { return {starts_.data(), graph_.facts.vertex_count, total_slots_}; }
    uint64_t capacity() const { return slots_.size(); }

    // The tables of a range that fits, in place of those before.
    pair_tables fill(fitting_range owners, work_unit work);

private:
    cuda_graph &graph_;
    buffer<uint64_t> starts_;
    buffer<pair_slot> slots_;
    uint64_t total_slots_ = 0;
};

} // namespace gmine
