#include "engine/runtime/cuda/fitting_ranges.cuh"

#include "prims/binary_search.h"

namespace gmine
{
namespace
{

__global__ void find_end(items_by_vertex items, uint64_t capacity, fitting_range range, fitting_range *found)
{
    range.end = segment_of(items.starts, items.vertex_count, range.first_item + capacity);
    range.end_item = items.starts[range.end];
    *found = range;
}

} // namespace

fitting_range next_fitting_range(device_memory &memory, items_by_vertex items, uint64_t capacity,
                                 fitting_range previous)
{
    fitting_range rest{previous.end, items.vertex_count, previous.end_item, items.total};
    if (rest.end_item - rest.first_item <= capacity) {
        return rest;
    }
    device_scalar<fitting_range> found(memory);
    find_end<<<1, 1, 0, memory.stream()>>>(items, capacity, rest, found.data());
    check_launch();
    return found.read();
}

} // namespace gmine
