#include "engine/expand/cuda/pattern_counters.cuh"

#include <algorithm>

#include "engine/runtime/host_memory.h"

namespace gmine
{
namespace
{

uint64_t capacity_for(const cuda_graph &graph, double most_patterns)
{
    constexpr uint64_t least = 256;
    constexpr uint64_t most = 1 << 22;
    uint64_t fitting =
        std::clamp<uint64_t>(graph.memory.largest_block(0.25) / sizeof(raw_count), least, most);
    return most_patterns < static_cast<double>(fitting) ? static_cast<uint64_t>(most_patterns) : fitting;
}

} // namespace

pattern_counters::pattern_counters(cuda_graph &graph, double most_patterns)
    : entries_(graph.memory, capacity_for(graph, most_patterns)),
      slots_(zeroed_buffer<uint32_t>(graph.memory, 2 * entries_.size())),
      entry_count_(zeroed_buffer<uint32_t>(graph.memory, 1)),
      holds_every_pattern_(most_patterns <= static_cast<double>(entries_.size()))
{
}

uint64_t pattern_counters::additions_left(signed_tally *tally, work_unit work)
{
    if (holds_every_pattern_) {
        return UINT64_MAX;
    }
    uint64_t used = entry_count_.read(0);
    if (used <= entries_.size() / 2) {
        return entries_.size() - used;
    }
    empty_into(tally, work);
    return entries_.size();
}

void pattern_counters::expect_total(signed_tally *tally, work_unit work, uint64_t total)
{
    if (total > INT64_MAX - total_) {
        empty_into(tally, work);
        total_ = 0;
    }
    total_ += total;
}

void pattern_counters::empty_into(signed_tally *tally, work_unit work)
{
    constexpr uint64_t entries_per_copy = 1 << 16;
    uint64_t used = entry_count_.read(0);
    auto copied = allocate_on_host<raw_count>(work.context, min_u64(used, entries_per_copy));
    for (uint64_t first = 0; first < used; first += entries_per_copy) {
        uint64_t count = min_u64(used - first, entries_per_copy);
        entries_.copy_to(copied.get(), count, first);
        throw_if_failed(signed_tally_add(work.context, tally, copied.get(), count));
        throw_if_failed(work_progress(work, "expanding", 0));
    }
    slots_.fill_bytes(0);
    entry_count_.fill_bytes(0);
}

} // namespace gmine
