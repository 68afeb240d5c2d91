#include "engine/runtime/cuda/staging_ring.cuh"

#include <utility>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "engine/runtime/cpu/thread_pool.h"
#include "prims/integers.h"

namespace gmine
{
namespace
{

const char *const action = "copying between the host and the GPU";

// The bus reads memory a quarter faster than lines that the cores' caches hold. The target is aligned.
void copy_past_caches(char *target, const char *source, uint64_t bytes)
{
    uint64_t done = 0;
#ifdef __SSE2__
    for (; done + sizeof(__m128i) <= bytes; done += sizeof(__m128i)) {
        _mm_stream_si128(reinterpret_cast<__m128i *>(target + done),
                         _mm_loadu_si128(reinterpret_cast<const __m128i *>(source + done)));
    }
    _mm_sfence();
#endif
    copy_or_add(target + done, source + done, bytes - done, false);
}

bool is_pinned(const void *address)
{
    cudaPointerAttributes attributes{};
    check(cudaPointerGetAttributes(&attributes, address), action);
    return attributes.type == cudaMemoryTypeHost;
}

bool needs_no_slot(const block_copy &copy)
{
    return copy.kind == FILL_WITH_ZEROS || copy.kind == COPY_ON_DEVICE ||
           (copy.kind == COPY_FROM_HOST && is_pinned(copy.source));
}

} // namespace

staging_ring &staging_ring::of(cuda_device &device)
{
    if (!device.staging) {
        auto ring = std::make_unique<staging_ring>(device);
        ring->prepare();
        device.staging = std::move(ring);
    }
    return *device.staging;
}

staging_ring::staging_ring(cuda_device &device) : device_(device)
{
    throw_if_failed(host_charge(device.context, slot_count * slot_bytes));
}

void staging_ring::prepare()
{
    check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "creating a stream");
    check(cudaMallocHost(&memory_, slot_count * slot_bytes), "pinning host memory");
    for (slot &one : slots_) {
        check(cudaEventCreateWithFlags(&one.crossed, cudaEventDisableTiming), "creating an event");
    }
}

staging_ring::~staging_ring()
{
    for (const slot &one : slots_) {
        if (one.crossed) {
            (void)cudaEventDestroy(one.crossed);
        }
    }
    if (stream_) {
        (void)cudaStreamDestroy(stream_);
    }
    (void)cudaFreeHost(memory_);
    host_refund(device_.context, slot_count * slot_bytes);
}

void staging_ring::enqueue(const block_copy &copy)
{
    if (!bytes_enqueued_) {
        synchronize(device_.stream);
    }
    if (!copy.bytes) {
        return;
    }
    try {
        waiting_.push_back(copy);
        bytes_enqueued_ += copy.bytes;
        // What costs the host nothing starts at once, or the bus would idle until a kernel is waited for.
        if (waiting_.size() == 1 && needs_no_slot(copy)) {
            advance();
        }
    } catch (...) {
        abandon();
        throw;
    }
}

void staging_ring::copy_on_all_cores(const block_copy &copy) const
{
    constexpr uint64_t unit = 64 << 10;
    auto copy_units = [](void *job, uint64_t first, uint64_t end) {
        const auto &whole = *static_cast<const block_copy *>(job);
        char *target = static_cast<char *>(whole.target) + first * unit;
        const char *source = static_cast<const char *>(whole.source) + first * unit;
        uint64_t bytes = min_u64(end * unit, whole.bytes) - first * unit;
        whole.kind == COPY_FROM_HOST ? copy_past_caches(target, source, bytes)
                                     : copy_or_add(target, source, bytes, whole.kind == ADD_TO_HOST);
    };
    block_copy job = copy;
    run_ranges(copy.bytes > 2 * unit ? device_.context->pool : nullptr, divide_up(copy.bytes, unit), 1,
               copy_units, &job);
}

char *staging_ring::take_next_slot()
{
    slot_ = (slot_ + 1) % slot_count;
    check(cudaEventSynchronize(slots_[slot_].crossed), action);
    copy_on_all_cores(std::exchange(slots_[slot_].arrival, {}));
    return memory_ + slot_ * slot_bytes;
}

bool staging_ring::advance()
{
    if (waiting_.empty()) {
        return false;
    }
    block_copy &rest = waiting_.front();
    block_copy piece = rest;
    if (piece.kind == FILL_WITH_ZEROS) {
        check(cudaMemsetAsync(piece.target, 0, piece.bytes, stream_), action);
    } else if (needs_no_slot(piece)) {
        check(cudaMemcpyAsync(piece.target, piece.source, piece.bytes, cudaMemcpyDefault, stream_), action);
        device_.context->bus_bytes += piece.kind == COPY_FROM_HOST ? piece.bytes : 0;
    } else {
        char *pinned = take_next_slot();
        piece.bytes = min_u64(piece.bytes, slot_bytes);
        if (piece.kind == COPY_FROM_HOST) {
            copy_on_all_cores({piece.kind, pinned, piece.source, piece.bytes});
            check(cudaMemcpyAsync(piece.target, pinned, piece.bytes, cudaMemcpyDefault, stream_), action);
        } else {
            check(cudaMemcpyAsync(pinned, piece.source, piece.bytes, cudaMemcpyDefault, stream_), action);
            slots_[slot_].arrival = {piece.kind, piece.target, pinned, piece.bytes};
        }
        check(cudaEventRecord(slots_[slot_].crossed, stream_), action);
        device_.context->bus_bytes += piece.bytes;
    }
    bytes_started_ += piece.bytes;
    if (piece.bytes == rest.bytes) {
        waiting_.pop_front();
    } else {
        rest = {rest.kind, static_cast<char *>(rest.target) + piece.bytes,
                static_cast<const char *>(rest.source) + piece.bytes, rest.bytes - piece.bytes};
    }
    return true;
}

void staging_ring::finish(work_unit work)
{
    try {
        while (advance()) {
            double done = static_cast<double>(bytes_started_) / static_cast<double>(bytes_enqueued_);
            throw_if_failed(work.context ? work_progress(work, "copying to the GPU", done) : GMINE_OK);
        }
        for (unsigned i = 0; i < slot_count; i++) {
            take_next_slot();
        }
        synchronize(stream_);
    } catch (...) {
        abandon();
        throw;
    }
    bytes_enqueued_ = bytes_started_ = 0;
}

void staging_ring::abandon() noexcept
{
    (void)cudaStreamSynchronize(stream_);
    waiting_.clear();
    for (slot &one : slots_) {
        one.arrival = {};
    }
    bytes_enqueued_ = bytes_started_ = 0;
}

} // namespace gmine
