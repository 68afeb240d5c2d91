// The pair tables of as many vertices at a time as there is room for.
#pragma once

#include "engine/graph/cuda/graph.cuh"
#include "engine/match/pair_tables.h"

namespace gmine
{

class device_pair_tables
{
public:
    // Takes room for `most_slots`, or for the largest table if that is more. Only `owners` get any slots.
    device_pair_tables(cuda_graph &graph, partition owners, uint64_t most_slots);

    // Fills the tables of the vertices below `end`, as far down as they fit, and returns the lowest.
    uint32_t fill_below(uint32_t end);

    const pair_tables &view() const { return view_; }
    uint64_t end_slot() const { return end_slot_; }
    uint64_t total_slots() const { return total_slots_; }

private:
    cuda_graph &graph_;
    buffer<uint64_t> starts_;
    buffer<pair_slot> slots_;
    buffer<uint32_t> first_owner_;
    pair_tables view_{};
    uint64_t end_slot_ = 0, total_slots_ = 0;
};

} // namespace gmine
