#include "engine/runtime/cuda/device.cuh"

#include <chrono>
#include <future>

#include "engine/runtime/cuda/device_checks.cuh"
#include "engine/runtime/cuda/kernel_preloading.cuh"
#include "engine/runtime/cuda/staging_ring.cuh"

namespace gmine
{

struct background_start {
    std::shared_future<void> started; // Rethrows a failed start.
    std::future<void> preloading;
};

namespace
{

// Runs beside the reader, so it must not touch the context.
void start(cuda_device *device)
{
    device->description = describe_device(device->index);
    require_capability(device->description);
    check(cudaSetDevice(device->index), "starting the GPU");
    device->driver.fetch_all();
    auto create = [](cudaStream_t &stream) {
        check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    };
    create(device->stream);
    create(device->polling_stream);
    for (cudaStream_t &stream : device->side_streams) {
        create(stream);
    }
    require_code(device->description, device->stream);
}

void close_devices(cuda_device *first)
{
    delete first;
}

cuda_device *find_device(gmine_context *context, int index)
{
    cuda_device *device = context->devices;
    while (device && device->index != index) {
        device = device->next.get();
    }
    return device;
}

cuda_device &find_or_start(gmine_context *context, int index)
{
    if (cuda_device *known = find_device(context, index)) {
        return *known;
    }
    auto device = std::make_unique<cuda_device>(context, index);
    device->start->started = std::async(std::launch::async, start, device.get()).share();
    device->start->preloading = std::async(std::launch::async, [started = device->start->started, index] {
        started.get();
        check(cudaSetDevice(index), "starting the GPU");
        preloaded_kernels::load_all();
    });
    device->next.reset(context->devices);
    context->close_devices = close_devices;
    return *(context->devices = device.release());
}

} // namespace

cuda_device &started_device(gmine_context *context, int index)
{
    return *find_device(context, index);
}

current_device::current_device(const cuda_device &device) noexcept : driver_(device.driver)
{
    (void)driver_.get_context(&previous_);
    (void)cudaSetDevice(device.index);
}

current_device::~current_device()
{
    if (previous_) {
        (void)driver_.set_context(previous_);
    }
}

gmine_status status_of_exception(gmine_context *context) noexcept
{
    try {
        throw;
    } catch (const reported_failure &failure) {
        return failure.status;
    } catch (const unusable_gpu &refusal) {
        return SET_ERROR(context, GMINE_ERROR_DEVICE, "no GPU: %s", refusal.reason.c_str());
    } catch (const cuda_failure &failure) {
        return SET_ERROR(context,
                         failure.code == cudaErrorMemoryAllocation ? GMINE_ERROR_MEMORY : GMINE_ERROR_DEVICE,
                         "CUDA failed while %s: %s", failure.action, cudaGetErrorString(failure.code));
    } catch (const std::exception &failure) {
        return SET_ERROR(context, GMINE_ERROR_MEMORY, "out of host memory or threads: %s", failure.what());
    } catch (...) {
        return SET_ERROR(context, GMINE_ERROR_DEVICE, "the CUDA back end failed");
    }
}

} // namespace gmine

cuda_device::cuda_device(gmine_context *owner, int device_index)
    : context(owner), index(device_index), start(std::make_unique<gmine::background_start>())
{
}

void cuda_device::wait_for_preloading() const
{
    start->preloading.wait();
}

cuda_device::~cuda_device()
{
    if (start->started.valid()) {
        start->started.wait();
    }
    if (start->preloading.valid()) {
        wait_for_preloading();
    }
    if (!stream) {
        return;
    }
    gmine::current_device scope(*this);
    staging.reset();
    for (cudaStream_t created : {stream, polling_stream, side_streams[0], side_streams[1], side_streams[2]}) {
        if (created) {
            (void)cudaStreamDestroy(created);
        }
    }
}

gmine_status cuda_start(gmine_context *context, int index, bool waits)
{
    try {
        // A missing driver shows within this time, and then need not wait behind a long load.
        constexpr std::chrono::milliseconds glance(3);
        const std::shared_future<void> &started = gmine::find_or_start(context, index).start->started;
        if (waits || started.wait_for(glance) == std::future_status::ready) {
            started.get();
        }
        return GMINE_OK;
    } catch (...) {
        return gmine::status_of_exception(context);
    }
}
