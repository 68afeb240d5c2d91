#include <utility>

#include "engine/runtime/cuda/staging_ring.cuh"
#include "tests/support/setups.h"

namespace
{

cuda_device &device_of(gmine_context *context)
{
    expect_ok(context, cuda_start(context, 0, true));
    return gmine::started_device(context, 0);
}

} // namespace

void pretend_shared_bytes(gmine_context *context, unsigned bytes)
{
    device_description &card = device_of(context).description;
    card.shared_bytes_per_multiprocessor = std::min(card.shared_bytes_per_multiprocessor, bytes);
    // Kernels whose needs are fixed may count on what Turing gives a block.
    card.shared_bytes_per_block = std::min(card.shared_bytes_per_block, std::max(bytes, 64U << 10));
}

size_t forget_launched_kernels(gmine_context *context)
{
    return std::exchange(device_of(context).prepared_kernels, {}).size();
}

uint64_t device_bytes_in_use(gmine_context *context)
{
    return device_of(context).bytes_in_use;
}

uint64_t host_bytes_of_device(gmine_context *context)
{
    return device_of(context).staging ? gmine::staging_ring::slot_count * gmine::staging_ring::slot_bytes : 0;
}
