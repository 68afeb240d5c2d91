#include "engine/runtime/cuda/transfer.cuh"

#include "engine/runtime/cuda/staging_ring.cuh"

namespace gmine
{
namespace
{

void copy_directly(cuda_device &device, void *target, const void *source, uint64_t bytes)
{
    check(cudaMemcpyAsync(target, source, bytes, cudaMemcpyDefault, device.stream), "copying an array");
    device.context->bus_bytes += bytes;
}

} // namespace

void upload(cuda_device &device, work_unit work, void *target, const std::vector<host_piece> &pieces)
{
    constexpr uint64_t bytes_worth_a_ring = 16 << 20;
    uint64_t total = 0;
    for (const host_piece &piece : pieces) {
        total += piece.bytes;
    }
    bool uses_ring = total >= (device.staging ? staging_ring::slot_bytes : bytes_worth_a_ring);
    auto *next = static_cast<char *>(target);
    for (const host_piece &piece : pieces) {
        if (uses_ring) {
            staging_ring::of(device).enqueue({COPY_FROM_HOST, next, piece.start, piece.bytes});
        } else {
            copy_directly(device, next, piece.start, piece.bytes);
        }
        next += piece.bytes;
    }
    uses_ring ? device.staging->finish(work) : synchronize(device.stream);
}

// Pinning a ring takes longer than it saves, unless the graph was large enough to have come through one.
void download(cuda_device &device, void *target, const void *source, uint64_t bytes)
{
    if (device.staging && bytes > staging_ring::slot_bytes) {
        device.staging->enqueue({COPY_TO_HOST, target, source, bytes});
        device.staging->finish({});
        return;
    }
    host_take_pages(target, bytes);
    copy_directly(device, target, source, bytes);
    synchronize(device.stream);
}

} // namespace gmine
