#include "engine/runtime/cuda/device.cuh"

#include <chrono>
#include <cstring>
#include <future>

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

struct unavailable {
    std::array<char, MESSAGE_SIZE> reason;
};

int count_devices(char *why_none)
{
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    if (code == cudaSuccess && count) {
        return count;
    }
    int driver_version = 0;
    (void)cudaDriverGetVersion(&driver_version);
    (void)cudaGetLastError();
    if (!driver_version) {
        (void)snprintf(why_none, MESSAGE_SIZE, "no NVIDIA driver is installed");
    } else if (code == cudaErrorInsufficientDriver) {
        (void)snprintf(why_none, MESSAGE_SIZE, "the NVIDIA driver supports CUDA %d.%d, and gmine needs %d",
                       driver_version / 1000, driver_version % 1000 / 10, CUDART_VERSION / 1000);
    } else if (code == cudaErrorInitializationError) {
        (void)snprintf(
            why_none, MESSAGE_SIZE,
            "CUDA cannot start; if this process was forked after CUDA had started, use spawn or exec");
    } else {
        (void)snprintf(why_none, MESSAGE_SIZE, "%s", cudaGetErrorString(code ? code : cudaErrorNoDevice));
    }
    return 0;
}

device_description describe(int index)
{
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "asking what the GPU is");
    device_description description{};
    description.index = index;
    (void)snprintf(description.name, sizeof description.name, "%s", properties.name);
    std::memcpy(description.uuid, properties.uuid.bytes, sizeof description.uuid);
    description.capability_major = properties.major;
    description.capability_minor = properties.minor;
    description.supported = properties.major >= 8;
    description.multiprocessors = properties.multiProcessorCount;
    description.memory_bytes = properties.totalGlobalMem;
    description.shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    description.shared_bytes_per_multiprocessor = properties.sharedMemPerMultiprocessor;
    return description;
}

// Runs beside the reader, so it must not touch the context.
void start(cuda_device *device)
{
    std::array<char, MESSAGE_SIZE> reason{};
    int count = count_devices(reason.data());
    if (device->index >= count) {
        if (count) {
            (void)snprintf(reason.data(), MESSAGE_SIZE, "there is no cuda:%d; the last is cuda:%d",
                           device->index, count - 1);
        }
        throw unavailable{reason};
    }
    const device_description &found = device->description = describe(device->index);
    if (!found.supported) {
        (void)snprintf(reason.data(), MESSAGE_SIZE,
                       "%s has compute capability %d.%d, and gmine needs 8.0 or later", found.name,
                       found.capability_major, found.capability_minor);
        throw unavailable{reason};
    }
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
    } catch (const unavailable &refusal) {
        return SET_ERROR(context, GMINE_ERROR_DEVICE, "no GPU: %s", refusal.reason.data());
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

int cuda_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE])
{
    int count = gmine::count_devices(why_none);
    try {
        for (int index = 0; index < count && index < capacity; index++) {
            devices[index] = gmine::describe(index);
        }
        return count;
    } catch (const gmine::cuda_failure &failure) {
        (void)snprintf(why_none, MESSAGE_SIZE, "%s", cudaGetErrorString(failure.code));
        return 0;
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
