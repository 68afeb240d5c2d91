// The linker sends gmine's calls of the CUDA runtime here.
#include <cstdio>

#include "tests/cards/mock_machine.h"

// NOLINTBEGIN(readability-named-parameter,bugprone-reserved-identifier,cert-dcl*)
extern "C" {

cudaError_t __wrap_cudaDriverGetVersion(int *version)
{
    *version = machine.driver_version;
    return cudaSuccess;
}

cudaError_t __wrap_cudaGetDeviceCount(int *count)
{
    *count = machine.counting == cudaSuccess;
    return machine.counting;
}

cudaError_t __wrap_cudaGetDeviceProperties(cudaDeviceProp *properties, int)
{
    (void)std::snprintf(properties->name, sizeof properties->name, "Mock");
    properties->major = machine.capability / 10;
    properties->minor = machine.capability % 10;
    return cudaSuccess;
}

// CUDA 12's name for it.
cudaError_t __wrap_cudaGetDeviceProperties_v2(cudaDeviceProp *properties, int index)
{
    return __wrap_cudaGetDeviceProperties(properties, index);
}

cudaError_t __wrap_cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t)
{
    machine.launches++;
    return machine.launching;
}

cudaError_t __wrap_cudaMemGetInfo(size_t *free_bytes, size_t *total_bytes)
{
    *free_bytes = *total_bytes = 1 << 30;
    return cudaSuccess;
}

// clang-format off
cudaError_t __wrap_cudaSetDevice(int) { return cudaSuccess; }
cudaError_t __wrap_cudaStreamCreateWithFlags(cudaStream_t *, unsigned) { return cudaSuccess; }
cudaError_t __wrap_cudaStreamDestroy(cudaStream_t) { return cudaSuccess; }
cudaError_t __wrap_cudaStreamSynchronize(cudaStream_t) { return cudaSuccess; }
bool __wrap_pci_lists_nvidia_gpu(const char *) { return machine.has_pci_gpu; }
// clang-format on
}
// NOLINTEND(readability-named-parameter,bugprone-reserved-identifier,cert-dcl*)
