#include "engine/runtime/cuda/device_checks.cuh"

#include <cstring>

#include "engine/runtime/cuda/driver.cuh"
#include "engine/runtime/cuda/trial_kernel.cuh"
#include "engine/runtime/device_choice.h"

namespace gmine
{
namespace
{

constexpr int oldest_architecture = 750;

// Any driver of the toolkit's major version runs native code.
constexpr const char *oldest_driver = CUDART_VERSION < 13000 ? "525" : "580";

std::string cuda_version_text(int version)
{
    return std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10);
}

std::string capability_text(int architecture)
{
    return std::to_string(architecture / 100) + "." + std::to_string(architecture % 100 / 10);
}

int architecture_of(const device_description &device)
{
    return 100 * device.capability_major + 10 * device.capability_minor;
}

std::string card_text(const device_description &device)
{
    return std::string(device.name) + " has compute capability " + capability_text(architecture_of(device));
}

// 0 if there is no driver.
int driver_version()
{
    int version = 0;
    (void)cudaDriverGetVersion(&version);
    return version;
}

std::string why_no_devices(cudaError_t code)
{
    if (!driver_version()) {
        return "no NVIDIA driver is installed, or this container was started without it";
    }
    if (code == cudaErrorInsufficientDriver) {
        return "the NVIDIA driver is too old: it supports CUDA " + cuda_version_text(driver_version()) +
               ", and this gmine needs " + cuda_version_text(CUDART_VERSION / 1000 * 1000) +
               ", which came with driver " + oldest_driver;
    }
    if (code == cudaErrorInitializationError) {
        return "CUDA cannot start; if this process was forked after CUDA had started, use spawn or exec";
    }
    return cudaGetErrorString(code ? code : cudaErrorNoDevice);
}

// At least 1.
int count_devices()
{
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    if (code || !count) {
        (void)cudaGetLastError();
        throw unusable_gpu{why_no_devices(code)};
    }
    return count;
}

std::string why_no_code(const device_description &device, cudaError_t code)
{
    std::string remedy = "build it with CUDAARCHS=" + std::to_string(architecture_of(device) / 10);
    if (code == cudaErrorUnsupportedPtxVersion) {
        return card_text(device) +
               ", for which the driver must compile this gmine's code; that needs one for CUDA " +
               cuda_version_text(CUDART_VERSION) + ", not " + cuda_version_text(driver_version()) +
               "; update it, or " + remedy;
    }
    std::string built;
    for (int architecture : built_architectures()) {
        built += (built.empty() ? "" : ", ") + capability_text(architecture);
    }
    return card_text(device) + ", and this gmine has code only for " + built + "; " + remedy;
}

// The card's primary context would stay until the process ends, and hold hundreds of megabytes there.
class passing_context
{
public:
    explicit passing_context(int index)
    {
        driver_.fetch_all();
        check(driver_.create_context(&context_, 0, index), "starting the GPU");
    }
    passing_context(const passing_context &) = delete;
    passing_context &operator=(const passing_context &) = delete;
    ~passing_context() { (void)driver_.destroy_context(context_); }

private:
    driver_calls driver_;
    CUcontext context_ = nullptr;
};

template <class Body>
bool succeeds(Body body, char *why_not) noexcept
{
    try {
        body();
        return true;
    } catch (const unusable_gpu &refusal) {
        (void)snprintf(why_not, MESSAGE_SIZE, "%s", refusal.reason.c_str());
    } catch (const cuda_failure &failure) {
        (void)snprintf(why_not, MESSAGE_SIZE, "CUDA failed while %s: %s", failure.action,
                       cudaGetErrorString(failure.code));
    } catch (...) {
        (void)snprintf(why_not, MESSAGE_SIZE, "out of host memory");
    }
    return false;
}

} // namespace

device_description describe_device(int index)
{
    if (int count = count_devices(); index >= count) {
        throw unusable_gpu{"there is no cuda:" + std::to_string(index) +
                           "; the last is cuda:" + std::to_string(count - 1)};
    }
    cudaDeviceProp properties{};
    check(cudaGetDeviceProperties(&properties, index), "asking what the GPU is");
    device_description description{};
    description.index = index;
    (void)snprintf(description.name, sizeof description.name, "%s", properties.name);
    std::memcpy(description.uuid, properties.uuid.bytes, sizeof description.uuid);
    description.capability_major = properties.major;
    description.capability_minor = properties.minor;
    description.multiprocessors = properties.multiProcessorCount;
    description.memory_bytes = properties.totalGlobalMem;
    description.shared_bytes_per_block = properties.sharedMemPerBlockOptin;
    description.shared_bytes_per_multiprocessor = properties.sharedMemPerMultiprocessor;
    return description;
}

void require_capability(const device_description &device)
{
    if (architecture_of(device) < oldest_architecture) {
        throw unusable_gpu{card_text(device) + ", and gmine needs " + capability_text(oldest_architecture) +
                           " or later"};
    }
}

void require_code(const device_description &device, cudaStream_t stream)
{
    cudaError_t code = run_trial_kernel(stream);
    if (code == cudaErrorNoKernelImageForDevice || code == cudaErrorInvalidDeviceFunction ||
        code == cudaErrorUnsupportedPtxVersion) {
        (void)cudaGetLastError();
        throw unusable_gpu{why_no_code(device, code)};
    }
    check(code, "trying a kernel");
}

} // namespace gmine

using namespace gmine;

int cuda_list_devices(device_description *devices, int capacity, char why_none[MESSAGE_SIZE])
{
    int count = 0;
    auto list = [&] {
        count = count_devices();
        for (int index = 0; index < count && index < capacity; index++) {
            devices[index] = describe_device(index);
        }
    };
    return succeeds(list, why_none) ? count : 0;
}

bool cuda_try_device(const device_description *device, char why_not[MESSAGE_SIZE])
{
    auto try_kernel = [&] {
        require_capability(*device);
        passing_context context(device->index);
        require_code(*device, nullptr);
    };
    return succeeds(try_kernel, why_not);
}

bool cuda_finds_nothing(void)
{
    int count = 0;
    cudaError_t code = cudaGetDeviceCount(&count);
    (void)cudaGetLastError();
    return !driver_version() || code == cudaErrorNoDevice || code == cudaErrorStubLibrary;
}
