#include "engine/runtime/cuda/size_classes.cuh"

#include "engine/runtime/cuda/kernel_preloading.cuh"

namespace gmine
{
namespace
{

constexpr unsigned gathering_threads = 1024;

// Each block reserves one range of every class, which keeps the global atomics few.
__global__ void gather_roots(uint32_t count, const uint8_t *classes, class_counters *counters,
                             uint32_t *roots)
{
    __shared__ uint32_t places[most_size_classes + 1];
    if (threadIdx.x <= most_size_classes) {
        places[threadIdx.x] = 0;
    }
    __syncthreads();
    uint64_t root = uint64_t{blockIdx.x} * blockDim.x + threadIdx.x;
    uint8_t mine = root < count ? classes[root] : no_class;
    uint32_t place_in_block = atomicAdd(&places[mine], 1);
    __syncthreads();
    if (threadIdx.x < most_size_classes && places[threadIdx.x]) {
        uint32_t start = 0;
        for (unsigned earlier = 0; earlier < threadIdx.x; earlier++) {
            start += counters->sizes[earlier];
        }
        places[threadIdx.x] = start + atomicAdd(&counters->gathered[threadIdx.x], places[threadIdx.x]);
    }
    __syncthreads();
    if (mine != no_class) {
        roots[places[mine] + place_in_block] = static_cast<uint32_t>(root);
    }
}

const preloaded_kernels preloaded(gather_roots);

} // namespace

void size_classes::gather(device_memory &memory, uint32_t count,
                          const device_scalar<class_counters> &counters)
{
    gather_roots<<<divide_up(count, gathering_threads), gathering_threads, 0, memory.stream()>>>(
        count, reinterpret_cast<const uint8_t *>(words_.data() + count), counters.data(), words_.data());
    check_launch();
    class_counters found = counters.read();
    for (unsigned i = 0; i < most_size_classes; i++) {
        starts_[i + 1] = starts_[i] + found.sizes[i];
    }
    most_scratch_bytes_ = found.most_scratch_bytes;
}

} // namespace gmine
