// Arrays that a GPU can address, each with one owner.
#pragma once

#include <utility>

#include "prims/cuda/cuda_check.cuh"
#include "prims/portable.h"

namespace gmine
{

enum class residence {
    device,        // Counters and small scratch: device memory, or an error.
    prefer_device, // Device memory while there is plenty, and otherwise like a large array.
    large,         // Wherever the memory mode says.
};

// Blocks are aligned and padded to 256 bytes. Work on them is ordered by stream().
class device_allocator
{
public:
    device_allocator() = default;
    device_allocator(const device_allocator &) = delete;
    device_allocator &operator=(const device_allocator &) = delete;
    virtual ~device_allocator() = default;

    // Throws if the block cannot be had.
    virtual void *allocate(uint64_t bytes, residence where) = 0;
    virtual void release(void *block) noexcept = 0;
    virtual cudaStream_t stream() const = 0;
};

template <class T>
class buffer
{
public:
    buffer() = default;
    buffer(device_allocator &allocator, uint64_t count, residence where = residence::device)
        : buffer(allocator, allocator.allocate(count * sizeof(T), where), count)
    {
    }
    // Takes over a block of that allocator.
    buffer(device_allocator &allocator, void *block, uint64_t count)
        : allocator_(&allocator), items_(static_cast<T *>(block)), count_(count)
    {
    }
    buffer(const buffer &) = delete;
    buffer &operator=(const buffer &) = delete;
    buffer(buffer &&other) noexcept { swap(other); }
    buffer &operator=(buffer &&other) noexcept
    {
        buffer(std::move(other)).swap(*this);
        return *this;
    }
    ~buffer()
    {
        if (items_) {
            allocator_->release(items_);
        }
    }

    void swap(buffer &other) noexcept
    {
        std::swap(allocator_, other.allocator_);
        std::swap(items_, other.items_);
        std::swap(count_, other.count_);
    }

    T *data() const { return items_; }
    uint64_t size() const { return count_; }

    void fill_bytes(int byte)
    {
        check(cudaMemsetAsync(items_, byte, count_ * sizeof(T), allocator_->stream()), "clearing an array");
    }

    // Either may be host or device memory. Both wait for the copy.
    void copy_from(const T *source, uint64_t count) { copy(items_, source, count); }
    void copy_to(T *target, uint64_t count, uint64_t first = 0) const { copy(target, items_ + first, count); }

    T read(uint64_t index) const
    {
        T item{};
        copy_to(&item, 1, index);
        return item;
    }

private:
    void copy(T *target, const T *source, uint64_t count) const
    {
        check(cudaMemcpyAsync(target, source, count * sizeof(T), cudaMemcpyDefault, allocator_->stream()),
              "copying an array");
        synchronize(allocator_->stream());
    }

    device_allocator *allocator_ = nullptr;
    T *items_ = nullptr;
    uint64_t count_ = 0;
};

template <class T>
buffer<T> zeroed_buffer(device_allocator &allocator, uint64_t count, residence where = residence::device)
{
    buffer<T> items(allocator, count, where);
    items.fill_bytes(0);
    return items;
}

// One value on the device, zero at first.
template <class T>
class device_scalar
{
public:
    explicit device_scalar(device_allocator &allocator) : value_(zeroed_buffer<T>(allocator, 1)) {}
    T *data() const { return value_.data(); }
    T read() const { return value_.read(0); }

private:
    buffer<T> value_;
};

} // namespace gmine
