#include "engine/runtime/cuda/transfer.cuh"

#include <cstring>

#include "engine/runtime/host_memory.h"
#include "prims/binary_search.h"
#include "prims/integers.h"

namespace gmine
{

staging_ring::staging_ring(gmine_context *context) : context_(context)
{
    throw_if_failed(host_charge(context, slot_count * slot_bytes));
}

void staging_ring::prepare()
{
    check(cudaMallocHost(&memory_, slot_count * slot_bytes), "pinning host memory");
    for (cudaEvent_t &event : drained_) {
        check(cudaEventCreateWithFlags(&event, cudaEventDisableTiming), "creating an event");
    }
}

staging_ring::~staging_ring()
{
    for (cudaEvent_t event : drained_) {
        if (event) {
            (void)cudaEventDestroy(event);
        }
    }
    (void)cudaFreeHost(memory_);
    host_refund(context_, slot_count * slot_bytes);
}

char *staging_ring::acquire()
{
    slot_ = (slot_ + 1) % slot_count;
    check(cudaEventSynchronize(drained_[slot_]), "copying to the GPU");
    return memory_ + slot_ * slot_bytes;
}

void staging_ring::send(void *target, uint64_t bytes, cudaStream_t stream)
{
    check(cudaMemcpyAsync(target, memory_ + slot_ * slot_bytes, bytes, cudaMemcpyDefault, stream),
          "copying to the GPU");
    check(cudaEventRecord(drained_[slot_], stream), "copying to the GPU");
}

namespace
{

// Copies bytes [first, end) of the joined pieces.
void gather(const std::vector<host_piece> &pieces, const std::vector<uint64_t> &starts, uint64_t first,
            uint64_t end, char *target)
{
    for (uint64_t piece = segment_of(starts.data(), pieces.size(), first); first < end; piece++) {
        uint64_t bytes = min_u64(end, starts[piece + 1]) - first;
        if (bytes) {
            std::memcpy(target, static_cast<const char *>(pieces[piece].start) + (first - starts[piece]),
                        bytes);
        }
        target += bytes;
        first += bytes;
    }
}

void upload_through_ring(cuda_device &device, work_unit work, char *target,
                         const std::vector<host_piece> &pieces, const std::vector<uint64_t> &starts)
{
    constexpr uint64_t unit = 128 << 10;
    // Eight cores fill the bus. The linter does not see the pragma that uses this.
    [[maybe_unused]] unsigned threads = min_u32(8, context_threads(device.context));
    if (!device.staging) {
        auto ring = std::make_unique<staging_ring>(device.context);
        ring->prepare();
        device.staging = std::move(ring);
    }
    uint64_t total = starts.back();
    for (uint64_t first = 0; first < total; first += staging_ring::slot_bytes) {
        throw_if_failed(work_progress(work, "copying to the GPU",
                                      static_cast<double>(first) / static_cast<double>(total)));
        uint64_t bytes = min_u64(staging_ring::slot_bytes, total - first);
        char *slot = device.staging->acquire();
#pragma omp parallel for schedule(dynamic) num_threads(threads)
        for (uint64_t offset = 0; offset < bytes; offset += unit) {
            gather(pieces, starts, first + offset, first + min_u64(bytes, offset + unit), slot + offset);
        }
        device.staging->send(target + first, bytes, device.stream);
    }
}

void download_through_ring(cuda_device &device, char *target, const char *source, uint64_t total)
{
    constexpr uint64_t unit = 128 << 10;
    // As many as the caller works with between downloads, since OpenMP ends the threads that a smaller region
    // leaves idle.
    [[maybe_unused]] unsigned threads = context_threads(device.context);
    auto fetch = [&](uint64_t first) {
        char *slot = device.staging->acquire();
        check(cudaMemcpyAsync(slot, source + first, min_u64(staging_ring::slot_bytes, total - first),
                              cudaMemcpyDefault, device.stream),
              "copying from the GPU");
        return slot;
    };
    const char *next_slot = fetch(0);
    for (uint64_t first = 0; first < total; first += staging_ring::slot_bytes) {
        synchronize(device.stream);
        const char *slot = next_slot;
        uint64_t bytes = min_u64(staging_ring::slot_bytes, total - first);
        next_slot = first + bytes < total ? fetch(first + bytes) : nullptr;
#pragma omp parallel for num_threads(threads)
        for (uint64_t offset = 0; offset < bytes; offset += unit) {
            std::memcpy(target + first + offset, slot + offset, min_u64(unit, bytes - offset));
        }
    }
}

} // namespace

void upload(cuda_device &device, work_unit work, void *target, const std::vector<host_piece> &pieces)
{
    constexpr uint64_t bytes_worth_a_ring = 32 << 20;
    std::vector<uint64_t> starts{0};
    for (const host_piece &piece : pieces) {
        starts.push_back(starts.back() + piece.bytes);
    }
    if (starts.back() >= bytes_worth_a_ring) {
        upload_through_ring(device, work, static_cast<char *>(target), pieces, starts);
    } else {
        for (size_t i = 0; i < pieces.size(); i++) {
            check(cudaMemcpyAsync(static_cast<char *>(target) + starts[i], pieces[i].start, pieces[i].bytes,
                                  cudaMemcpyDefault, device.stream),
                  "copying to the GPU");
        }
    }
    synchronize(device.stream);
}

// Pinning a ring takes longer than it saves, unless the graph was large enough to have come through one.
void download(cuda_device &device, void *target, const void *source, uint64_t bytes)
{
    if (device.staging && bytes > staging_ring::slot_bytes) {
        download_through_ring(device, static_cast<char *>(target), static_cast<const char *>(source), bytes);
        return;
    }
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, device.stream), "copying from the GPU");
    synchronize(device.stream);
}

} // namespace gmine
