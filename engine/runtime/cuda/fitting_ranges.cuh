// Goes round again when memory is short. Where the items that all vertices need do not fit at once, an
// operator takes one range of vertices at a time.
#pragma once

#include "engine/runtime/cuda/device_memory.cuh"

namespace gmine
{

struct fitting_range {
    uint32_t first, end;           // Of the vertices.
    uint64_t first_item, end_item; // Of their items.
};

// `starts` is on the device. It has the number of each vertex's first item, and then `total`.
struct items_by_vertex {
    const uint64_t *starts;
    uint32_t vertex_count;
    uint64_t total;
};

// The longest range after `previous` that has at most `capacity` items, which must be enough for any one
// vertex.
fitting_range next_fitting_range(device_memory &memory, items_by_vertex items, uint64_t capacity,
                                 fitting_range previous);

// Calls visit(range, work) for ranges that cover the vertices, each with its step of the work.
template <class Visit>
void for_each_fitting_range(device_memory &memory, work_unit work, items_by_vertex items, uint64_t capacity,
                            Visit visit)
{
    for (fitting_range range{}; range.end < items.vertex_count;) {
        range = next_fitting_range(memory, items, capacity, range);
        visit(range, work_step(work, static_cast<double>(range.first_item),
                               static_cast<double>(range.end_item), static_cast<double>(items.total)));
    }
}

} // namespace gmine
