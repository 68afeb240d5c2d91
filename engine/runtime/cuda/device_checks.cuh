// Finds the GPUs, and says in a user's words why one cannot be used.
#pragma once

#include <string>

#include "engine/runtime/device_description.h"
#include "prims/cuda/cuda_check.cuh"

namespace gmine
{

// Thrown by all of these, as is cuda_failure.
struct unusable_gpu {
    std::string reason;
};

device_description describe_device(int index);
void require_capability(const device_description &device);

// Runs a kernel on the device, which must be current.
void require_code(const device_description &device, cudaStream_t stream);

} // namespace gmine
