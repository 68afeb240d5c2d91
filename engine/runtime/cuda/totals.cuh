// The device's side of a sink of counts.
#pragma once

#include "engine/runtime/cuda/device_memory.cuh"
#include "engine/runtime/sink.h"

namespace gmine
{

// Zero at first.
class device_totals
{
public:
    device_totals(device_memory &memory, uint64_t count, residence where = residence::device)
        : totals_(zeroed_buffer<count_total>(memory, count, where))
    {
    }

    count_total *data() const { return totals_.data(); }

    void give_to(result_sink sink) const
    {
        std::vector<count_total> copied(min_u64(totals_.size(), 1 << 16));
        for (uint64_t first = 0; first < totals_.size(); first += copied.size()) {
            uint64_t count = min_u64(copied.size(), totals_.size() - first);
            totals_.copy_to(copied.data(), count, first);
            sink_take_totals(count_sink(sink.counts + first), copied.data(), count);
        }
    }

private:
    buffer<count_total> totals_;
};

} // namespace gmine
