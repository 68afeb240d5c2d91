#include "engine/runtime/cuda/size_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "prims/cuda/warp.cuh"

namespace gmine
{
namespace
{

constexpr unsigned gathering_threads = warp_size * warp_size;

// Each block reserves one range of every class, which keeps the global atomics few, and fills it in order.
// The last block takes the ends of the classes: its roots cost the most, and must be claimed first.
__global__ void gather_roots(uint32_t first, uint32_t count, const uint8_t *classes, class_counters *counters,
                             uint32_t *roots)
{
    __shared__ uint32_t places[most_size_classes + 1][warp_size]; // By class and warp.
    int64_t root = count - int64_t{gridDim.x - blockIdx.x} * blockDim.x + threadIdx.x;
    uint8_t mine = root >= 0 ? classes[root] : no_class;
    unsigned peers = __match_any_sync(all_lanes, mine);
    unsigned summed = warp_id(); // The class that this warp adds up.
    if (summed < most_size_classes) {
        places[summed][lane_id()] = 0;
    }
    __syncthreads();
    if (!(peers & lanes_below())) {
        places[mine][warp_id()] = __popc(peers);
    }
    __syncthreads();
    if (summed < most_size_classes) {
        uint32_t total = 0;
        uint32_t before = warp_exclusive_sum(places[summed][lane_id()], total);
        uint32_t start = lane_id() < summed ? counters->sizes[lane_id()] : 0;
        if (lane_id() == summed && total) {
            start = blockIdx.x + 1 == gridDim.x ? counters->sizes[summed] - total
                                                : atomicAdd(&counters->gathered[summed], total);
        }
        places[summed][lane_id()] = sum_of_lanes(start) + before;
    }
    __syncthreads();
    if (mine != no_class) {
        roots[places[mine][warp_id()] + __popc(peers & lanes_below())] = first + static_cast<uint32_t>(root);
    }
}

const preloaded_kernels preloaded(gather_roots);

} // namespace

void size_classes::gather(device_memory &memory, uint32_t first, uint32_t count,
                          const device_scalar<class_counters> &counters)
{
    gather_roots<<<divide_up(count, gathering_threads), gathering_threads, 0, memory.stream()>>>(
        first, count, reinterpret_cast<const uint8_t *>(words_.data() + count), counters.data(),
        words_.data());
    check_launch();
    class_counters found = counters.read();
    for (unsigned i = 0; i < most_size_classes; i++) {
        starts_[i + 1] = starts_[i] + found.sizes[i];
    }
    most_scratch_bytes_ = found.most_scratch_bytes;
}

} // namespace gmine
