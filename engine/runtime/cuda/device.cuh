// A started GPU, and the boundary at which C++ exceptions become statuses.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <set>

#include "engine/runtime/cuda/driver.cuh"
#include "engine/runtime/device_choice.h"
#include "engine/runtime/host_memory.h"
#include "engine/runtime/work.h"

namespace gmine
{
class staging_ring;
struct background_start;
} // namespace gmine

struct cuda_device {
    cuda_device(gmine_context *owner, int index);
    cuda_device(const cuda_device &) = delete;
    cuda_device &operator=(const cuda_device &) = delete;
    ~cuda_device();

    void wait_for_preloading() const;

    gmine_context *context;
    std::unique_ptr<cuda_device> next;
    int index;
    std::unique_ptr<gmine::background_start> start; // What follows is valid once that has succeeded.

    device_description description{};
    gmine::driver_calls driver;
    cudaStream_t stream = nullptr;
    cudaStream_t polling_stream = nullptr;
    std::array<cudaStream_t, 3> side_streams{}; // Let one class of roots fill the gaps that another leaves.
    std::unique_ptr<gmine::staging_ring> staging;
    std::set<const void *> prepared_kernels;
    std::optional<uint64_t> split_page_bytes; // Once split_mapping_granularity() has tried.
    uint64_t bytes_in_use = 0;                // By all graphs of the context.
};

namespace gmine
{

// Thrown once the context holds the message.
struct reported_failure {
    gmine_status status;
};

inline void throw_if_failed(gmine_status status)
{
    if (status != GMINE_OK) {
        throw reported_failure{status};
    }
}

template <class T>
using host_array = std::unique_ptr<T, void (*)(void *)>;

template <class T>
host_array<T> allocate_on_host(gmine_context *context, uint64_t count)
{
    host_array<T> items(static_cast<T *>(host_allocate(context, count, sizeof(T))), host_free);
    throw_if_failed(items ? GMINE_OK : GMINE_ERROR_MEMORY);
    return items;
}

// After cuda_start() has succeeded.
cuda_device &started_device(gmine_context *context, int index);

// Makes a GPU current, and gives a caller that uses CUDA itself its own device back.
class current_device
{
public:
    explicit current_device(const cuda_device &device) noexcept;
    current_device(const current_device &) = delete;
    current_device &operator=(const current_device &) = delete;
    ~current_device();

private:
    const driver_calls &driver_;
    CUcontext previous_ = nullptr;
};

// Only inside a catch block.
gmine_status status_of_exception(gmine_context *context) noexcept;

template <class Body>
gmine_status guarded(const cuda_device &device, Body body) noexcept
{
    current_device scope(device);
    try {
        body();
        return GMINE_OK;
    } catch (...) {
        return status_of_exception(device.context);
    }
}

} // namespace gmine
