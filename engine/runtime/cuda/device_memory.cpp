#include "engine/runtime/cuda/device_memory.cuh"

#include <algorithm>
#include <cinttypes>
#include <cmath>
#include <utility>

#include "engine/runtime/cuda/split_mapping.cuh"
#include "engine/runtime/host_memory.h"
#include "prims/integers.h"

namespace gmine
{
namespace
{

constexpr uint64_t block_alignment = 512;
constexpr uint64_t page_bytes = 2 << 20;

uint64_t padded(uint64_t bytes)
{
    return round_up(max_u64(bytes, 1), block_alignment);
}

// The largest that is charged no more than this.
uint64_t block_within(uint64_t bytes)
{
    return bytes >= page_bytes ? bytes / page_bytes * page_bytes
                               : min_u64(bytes / block_alignment * block_alignment, page_bytes / 2);
}

// Some is left for kernels' code and stacks, and for other programs.
uint64_t usable_free_bytes()
{
    size_t free_bytes = 0;
    size_t total_bytes = 0;
    check(cudaMemGetInfo(&free_bytes, &total_bytes), "asking for free memory");
    return free_bytes / 10 * 9;
}

} // namespace

device_memory::device_memory(cuda_device &device, uint64_t budget_setting)
    : device_(device), budget_(min_u64(budget_setting ? budget_setting : UINT64_MAX,
                                       device.bytes_in_use + usable_free_bytes()))
{
}

void device_memory::set_mode(memory_mode mode, double device_share, bool share_is_binding)
{
    mode_ = mode;
    device_share_ = device_share;
    share_is_binding_ = share_is_binding;
    granularity_ = mode == MEMORY_COMBINED ? split_mapping_granularity(device_) : 0;
    if (mode == MEMORY_COMBINED && !granularity_) {
        throw reported_failure{SET_ERROR(device_.context, GMINE_ERROR_DEVICE,
                                         "this driver or container does not let host and device pages form "
                                         "one array, which memory mode combined needs; use zero-copy")};
    }
}

memory_mode device_memory::spilling_mode() const
{
    return split_mapping_granularity(device_) ? MEMORY_COMBINED : MEMORY_ZERO_COPY;
}

uint64_t device_memory::charge_for(uint64_t bytes)
{
    return round_up(max_u64(bytes, 1), bytes > page_bytes / 2 ? page_bytes : block_alignment);
}

uint64_t device_memory::bytes_left() const
{
    return budget_ - min_u64(budget_, device_.bytes_in_use);
}

uint64_t device_memory::bytes_for_jobs() const
{
    return pool_ ? max_u64(arena_.largest_gap(), bytes_left())
                 : bytes_left() - min_u64(bytes_left(), set_aside_);
}

uint64_t device_memory::largest_block(double part) const
{
    return block_within(static_cast<uint64_t>(part * static_cast<double>(bytes_for_jobs())));
}

uint64_t device_memory::largest_pool() const
{
    return block_within(bytes_left());
}

void device_memory::open_pool(uint64_t bytes)
{
    bytes = min_u64(charge_for(bytes), largest_pool());
    arena_.reserve();
    pool_ = take_block(plan_block(bytes, residence::device), bytes);
    arena_.add(pool_, bytes);
}

void device_memory::close_pool() noexcept
{
    if (pool_) {
        arena_.remove_last();
        release(std::exchange(pool_, nullptr));
    }
}

void device_memory::start_spilling()
{
    set_mode(spilling_mode(), 1, false);
    if (tells_of_spilling_) {
        context_tell(device_.context, GMINE_NOTE,
                     "using memory mode %s: this job's arrays exceed the device budget",
                     memory_mode_names[mode_]);
    }
}

void device_memory::refuse(uint64_t bytes_needed) const
{
    bool could_use_host = mode_ == MEMORY_GPU || mode_ == MEMORY_UNIFIED;
    throw reported_failure{
        SET_ERROR(device_.context, GMINE_ERROR_MEMORY,
                  "out of device memory: memory mode %s needs %" PRIu64
                  " bytes, and memory.device_budget or the card's free memory allows %" PRIu64 "%s",
                  memory_mode_names[mode_], device_.bytes_in_use + bytes_needed, budget_,
                  could_use_host ? "; memory mode combined keeps part of the graph on the host" : "")};
}

device_memory::block device_memory::plan_block(uint64_t bytes, residence where) const
{
    bool follows_mode = where == residence::large ||
                        (where == residence::prefer_device && bytes > block_within(bytes_left() / 4));
    block planned{nullptr, nullptr, follows_mode ? mode_ : MEMORY_GPU, 0, 0, nullptr};
    if (planned.kind == MEMORY_ZERO_COPY) {
        planned.host_bytes = padded(bytes);
    } else if (planned.kind == MEMORY_COMBINED) {
        uint64_t pages = divide_up(max_u64(bytes, 1), granularity_);
        auto device_pages = static_cast<uint64_t>(std::llround(device_share_ * static_cast<double>(pages)));
        if (!share_is_binding_ || where != residence::large) {
            device_pages = min_u64(device_pages, bytes_left() / 2 / granularity_);
        }
        planned.device_bytes = device_pages * granularity_;
        planned.host_bytes = (pages - device_pages) * granularity_;
    } else {
        planned.device_bytes = charge_for(bytes);
    }
    return planned;
}

// Oversubscribing can hang a card, so the pages must be free now, and are moved there at once.
void *device_memory::take_managed(uint64_t bytes)
{
    if (bytes > usable_free_bytes()) {
        refuse(bytes);
    }
    void *start = nullptr;
    check(cudaMallocManaged(&start, bytes), "allocating managed memory");
    // Both are hints, which some systems do not take.
#if CUDART_VERSION >= 13000
    cudaMemLocation here{cudaMemLocationTypeDevice, device_.index};
    (void)cudaMemAdvise(start, bytes, cudaMemAdviseSetPreferredLocation, here);
    (void)cudaMemPrefetchAsync(start, bytes, here, 0, stream());
#else
    (void)cudaMemAdvise(start, bytes, cudaMemAdviseSetPreferredLocation, device_.index);
    (void)cudaMemPrefetchAsync(start, bytes, device_.index, stream());
#endif
    (void)cudaStreamSynchronize(stream());
    (void)cudaGetLastError();
    return start;
}

void *device_memory::take_from_cuda(const block &planned)
{
    void *start = nullptr;
    switch (planned.kind) {
    case MEMORY_UNIFIED:
        return take_managed(planned.device_bytes);
    case MEMORY_COMBINED:
        return map_split_range(device_, planned.host_bytes + planned.device_bytes, granularity_,
                               [&](uint64_t page) {
                                   return planned.is_on_device ? planned.is_on_device[page]
                                                               : page >= planned.host_bytes / granularity_;
                               });
    case MEMORY_ZERO_COPY:
        check(cudaHostAlloc(&start, planned.host_bytes, cudaHostAllocMapped), "pinning host memory");
        return start;
    default:
        check(cudaMalloc(&start, planned.device_bytes), "allocating device memory");
        return start;
    }
}

void *device_memory::allocate(uint64_t bytes, residence where)
{
    check(allocation_must_fail(device_.context) ? cudaErrorMemoryAllocation : cudaSuccess,
          "allocating memory");
    if (void *piece = arena_.take(padded(bytes))) {
        return piece;
    }
    if (may_spill() && where != residence::device && bytes > largest_block(0.75)) {
        start_spilling();
    }
    return take_block(plan_block(bytes, where), bytes);
}

void *device_memory::allocate_pages(uint64_t bytes, const bool *is_on_device)
{
    uint64_t pages = divide_up(bytes, granularity_);
    uint64_t device_bytes = std::count(is_on_device, is_on_device + pages, true) * granularity_;
    return take_block(
        {nullptr, nullptr, MEMORY_COMBINED, device_bytes, pages * granularity_ - device_bytes, is_on_device},
        bytes);
}

void *device_memory::take_block(block planned, uint64_t bytes)
{
    if (planned.device_bytes > bytes_left()) {
        refuse(planned.device_bytes);
    }
    blocks_.reserve(blocks_.size() + 1);
    throw_if_failed(host_charge(device_.context, planned.host_bytes));
    try {
        planned.address = planned.start = take_from_cuda(planned);
    } catch (...) {
        host_refund(device_.context, planned.host_bytes);
        throw;
    }
    if (planned.kind == MEMORY_COMBINED) {
        // The array ends where the range ends, so that no device page is spent on padding.
        uint64_t padding = planned.host_bytes + planned.device_bytes - padded(bytes);
        planned.address = static_cast<char *>(planned.start) + padding;
    }
    device_.bytes_in_use += planned.device_bytes;
    peak_ = max_u64(peak_, device_.bytes_in_use);
    blocks_.push_back(planned);
    return planned.address;
}

void device_memory::release(void *address) noexcept
{
    (void)cudaStreamSynchronize(stream());
    if (arena_.give_back(address)) {
        return;
    }
    auto found =
        std::find_if(blocks_.begin(), blocks_.end(), [&](const block &b) { return b.address == address; });
    if (found->kind == MEMORY_COMBINED) {
        unmap_split_range(device_, found->start, found->host_bytes + found->device_bytes);
    } else if (found->kind == MEMORY_ZERO_COPY) {
        (void)cudaFreeHost(found->start);
    } else {
        (void)cudaFree(found->start);
    }
    device_.bytes_in_use -= found->device_bytes;
    host_refund(device_.context, found->host_bytes);
    blocks_.erase(found);
}

} // namespace gmine
