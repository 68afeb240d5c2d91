// The one allocator behind all four memory modes. Every byte on the device is charged to the budget.
#pragma once

#include <vector>

#include "engine/runtime/cuda/device.cuh"
#include "prims/cuda/arena.cuh"
#include "prims/cuda/buffer.cuh"

namespace gmine
{

class device_memory final : public device_allocator
{
public:
    // Starts in `gpu` mode. The budget is the setting, or most of what is free if that is less.
    device_memory(cuda_device &device, uint64_t budget_setting);

    // `device_share` applies to `combined`. Unless it is binding, it yields to the budget.
    void set_mode(memory_mode mode, double device_share, bool share_is_binding);

    // Lets `gpu` mode give way to the spilling mode when a job's array does not fit.
    void allow_spilling(bool tells_user)
    {
        may_spill_ = true;
        tells_of_spilling_ = tells_user;
    }
    memory_mode spilling_mode() const;
    bool may_spill() const { return may_spill_ && mode_ == MEMORY_GPU; }
    void start_spilling();

    // Later blocks on the device come from this one while they fit. It must outlive them.
    void add_to_arena(void *start, uint64_t bytes) { arena_.add(start, bytes); }

    // Takes up to so many bytes as an arena, for work that allocates again and again.
    void open_pool(uint64_t bytes);
    uint64_t largest_pool() const;
    void close_pool() noexcept;

    // Keeps jobs from planning with bytes that are not yet taken, except within a pool.
    void set_aside(uint64_t bytes) { set_aside_ = bytes; }

    void *allocate(uint64_t bytes, residence where) override;

    // For mode combined: each page lies where its flag says.
    void *allocate_pages(uint64_t bytes, const bool *is_on_device);
    uint64_t split_page_bytes() const { return granularity_; }

    void release(void *address) noexcept override;
    cudaStream_t stream() const override { return device_.stream; }

    cuda_device &device() const { return device_; }
    memory_mode mode() const { return mode_; }
    double device_share() const { return device_share_; }
    uint64_t budget() const { return budget_; }
    uint64_t peak_bytes() const { return peak_; }
    uint64_t bytes_left() const;

    // What jobs may plan with, and the largest block that takes no more than a part of that.
    uint64_t bytes_for_jobs() const;
    uint64_t largest_block(double part) const;

    // What a block of this size really takes from the card.
    static uint64_t charge_for(uint64_t bytes);

    [[noreturn]] void refuse(uint64_t bytes_needed) const;

private:
    struct block {
        void *address; // As handed out, which in a split range is not its start.
        void *start;
        memory_mode kind;
        uint64_t device_bytes, host_bytes;
        const bool *is_on_device; // Until it is taken. If null, the last pages are.
    };

    block plan_block(uint64_t bytes, residence where) const;
    void *take_block(block planned, uint64_t bytes);
    void *take_from_cuda(const block &planned);
    void *take_managed(uint64_t bytes);

    cuda_device &device_;
    uint64_t budget_;
    uint64_t peak_ = 0;
    uint64_t set_aside_ = 0;
    void *pool_ = nullptr;
    memory_mode mode_ = MEMORY_GPU;
    double device_share_ = 1;
    bool share_is_binding_ = false;
    bool may_spill_ = false, tells_of_spilling_ = false;
    uint64_t granularity_ = 0;
    std::vector<block> blocks_;
    arena arena_;
};

} // namespace gmine
