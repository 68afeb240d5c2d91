// Counts by pattern id in device memory. code_cache.cuh has the kernels' side.
//
// Limits: the table cannot fill up, because the host never lets a launch bring more new patterns than
// additions_left().
#pragma once

#include "engine/expand/pattern_code.h"
#include "engine/expand/signed_tally.h"
#include "engine/graph/cuda/graph.cuh"

namespace gmine
{

struct counters_view {
    static constexpr uint32_t free_slot = 0;
    static constexpr uint32_t busy_slot = 1;
    static constexpr uint32_t first_entry = 2;

    uint32_t *slots; // Twice as many as entries.
    uint32_t slot_count;
    raw_count *entries;
    uint32_t *entry_count;
};

class pattern_counters
{
public:
    // `most_patterns` bounds the raw patterns that can occur at all.
    pattern_counters(cuda_graph &graph, double most_patterns);

    counters_view view() const
    {
        return {slots_.data(), static_cast<uint32_t>(slots_.size()), entries_.data(), entry_count_.data()};
    }

    // How many additions the next launch may make. Empties the table into the tally if too few.
    uint64_t additions_left(signed_tally *tally, work_unit work);

    // The sum of the amounts to come is at most this. Empties the table first if a count could wrap.
    void expect_total(signed_tally *tally, work_unit work, uint64_t total);

    void empty_into(signed_tally *tally, work_unit work);

private:
    buffer<raw_count> entries_;
    buffer<uint32_t> slots_;
    buffer<uint32_t> entry_count_;
    bool holds_every_pattern_;
    uint64_t total_ = 0;
};

} // namespace gmine
