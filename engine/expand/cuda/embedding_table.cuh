// The embedding table on a GPU, in the graph's memory mode. engine/expand/embedding_table.h says what its
// levels mean.
#pragma once

#include <optional>

#include "engine/expand/cuda/neighbour_filter.cuh"
#include "engine/expand/cuda/pattern_counters.cuh"
#include "engine/expand/embedding_table.h"
#include "engine/runtime/cuda/concurrent_kernels.cuh"

namespace gmine
{

struct table_level {
    buffer<embedding_row> rows;
    buffer<uint64_t> starts; // The number of each row's first candidate, and then the total.
    uint64_t row_count = 0;
    uint64_t candidates = 0;
};

// A level as flat rows, on the device and, for a visitor there, on the host.
struct flattened_level {
    buffer<uint32_t> vertices;
    buffer<uint64_t> arcs;
    host_array<char> on_host{nullptr, host_free};
};

struct cuda_table {
    cuda_table(cuda_graph &owner, const work_unit &step) : graph(owner), work(step), filter(owner) {}

    void aggregate(unsigned level, const expansion_step &step, const pattern_coding &coding,
                   signed_tally *tally);

    cuda_graph &graph;
    const work_unit &work;
    neighbour_filter filter;
    std::array<table_level, MAX_LEVELS> levels;
    table_view view{};
    buffer<uint8_t> valid;
    flattened_level flattened;
    buffer<uint64_t> ids;
    std::optional<pattern_counters> counters;
    std::optional<concurrent_kernels> kernels;
};

} // namespace gmine
