#include "engine/runtime/cuda/concurrent_kernels.cuh"

#include <algorithm>
#include <thread>

#include "engine/runtime/cuda/staging_ring.cuh"
#include "prims/timer.h"

namespace gmine
{
namespace
{

// Not just what one launch needs, because the limit is shared with other contexts and threads.
void allow_all_shared_memory(const cuda_device &device, const void *kernel)
{
    const char *action = "preparing a kernel";
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), action);
    int bytes = static_cast<int>(device.description.shared_bytes_per_block - attributes.sharedSizeBytes);
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, bytes), action);
}

} // namespace

concurrent_kernels::concurrent_kernels(device_memory &memory, const char *stage)
    : device_(memory.device()), stage_(stage), counters_(memory, most_queues)
{
}

concurrent_kernels::~concurrent_kernels()
{
    if (!queue_count_) {
        return;
    }
    // Copies do not wait for a free multiprocessor, as a memset would.
    const uint32_t stop = 1;
    for (unsigned i = 0; i < queue_count_; i++) {
        (void)cudaMemcpyAsync(&counters_.data()[i].stop, &stop, sizeof stop, cudaMemcpyDefault,
                              device_.polling_stream);
    }
    (void)cudaStreamSynchronize(device_.polling_stream);
    for (cudaStream_t stream : device_.side_streams) {
        (void)cudaStreamSynchronize(stream);
    }
}

void concurrent_kernels::start(const void *kernel, launch_shape shape, queue_state &queue, void **arguments)
{
    const char *action = "preparing a kernel";
    check(queue_count_ < most_queues ? cudaSuccess : cudaErrorInvalidValue, action);
    if (!queue_count_) {
        counters_.fill_bytes(0);
    }
    synchronize(device_.stream);

    if (!device_.prepared_kernels.count(kernel)) {
        allow_all_shared_memory(device_, kernel);
        device_.prepared_kernels.insert(kernel);
    }
    size_t shared_bytes = size_t{shape.shared_bytes_per_group} * shape.groups_per_block;
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel,
                                                        static_cast<int>(shape.block_threads), shared_bytes),
          action);
    uint64_t blocks =
        min_u64(max_u32(resident, 1) * uint64_t{device_.description.multiprocessors}, shape.most_blocks);
    blocks = min_u64(blocks, divide_up(queue.count, shape.groups_per_block));

    constexpr uint64_t claims_per_group = 16;
    uint64_t even_claim = queue.count / (blocks * shape.groups_per_block * claims_per_group);
    queue.counter = counters_.data() + queue_count_;
    queue.claim_size = std::clamp<uint64_t>(even_claim, 1, shape.largest_claim);
    cudaStream_t stream = device_.side_streams[queue_count_ % device_.side_streams.size()];
    counts_[queue_count_++] = queue.count;
    check(cudaLaunchKernel(kernel, dim3(blocks), dim3(shape.block_threads), arguments, shared_bytes, stream),
          "starting a kernel");
}

bool concurrent_kernels::finished() const
{
    return std::all_of(device_.side_streams.begin(), device_.side_streams.end(), [&](cudaStream_t stream) {
        cudaError_t state = cudaStreamQuery(stream);
        check(state == cudaErrorNotReady ? cudaSuccess : state, stage_);
        return state == cudaSuccess;
    });
}

double concurrent_kernels::fraction_claimed() const
{
    std::array<task_counter, most_queues> counters{};
    check(cudaMemcpyAsync(counters.data(), counters_.data(), sizeof counters, cudaMemcpyDefault,
                          device_.polling_stream),
          stage_);
    synchronize(device_.polling_stream);
    double sum = 0;
    for (unsigned i = 0; i < queue_count_; i++) {
        sum += std::min(1.0, static_cast<double>(counters[i].claimed) / static_cast<double>(counts_[i]));
    }
    return sum / queue_count_;
}

void concurrent_kernels::wait(work_unit work)
{
    // Short work is worth a busy core; long work is not.
    constexpr double spinning_seconds = 0.05;
    constexpr std::chrono::microseconds nap(200);
    throw_if_failed(work_progress(work, stage_, 0));
    double start = seconds_now();
    while (!finished()) {
        bool is_long = seconds_now() - start > spinning_seconds;
        throw_if_failed(work_progress(work, stage_, is_long ? fraction_claimed() : 0));
        bool has_copied = device_.staging && device_.staging->advance();
        if (is_long && !has_copied) {
            std::this_thread::sleep_for(nap);
        }
    }
    queue_count_ = 0;
}

buffer<uint32_t> scratch_for_blocks(device_memory &memory, launch_shape &shape, uint64_t wanted_blocks,
                                    uint64_t bytes_per_block)
{
    if (!wanted_blocks || !bytes_per_block) {
        return {};
    }
    shape.most_blocks = std::clamp<uint64_t>(memory.largest_block(0.25) / bytes_per_block, 1, wanted_blocks);
    return {memory, shape.most_blocks * bytes_per_block / 4, residence::prefer_device};
}

unsigned shared_bytes_per_group(const cuda_device &device, const void *kernel, launch_shape shape,
                                unsigned threads)
{
    constexpr unsigned reserved_by_cuda = 1024;
    constexpr unsigned least = 256;
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, kernel), "preparing a kernel");
    unsigned blocks = max_u32(1, threads / shape.block_threads);
    unsigned per_block = device.description.shared_bytes_per_multiprocessor / blocks / 128 * 128;
    unsigned taken = reserved_by_cuda + round_up(attributes.sharedSizeBytes, 16);
    return max_u32(least, (per_block - min_u32(per_block, taken)) / shape.groups_per_block / 16 * 16);
}

} // namespace gmine
