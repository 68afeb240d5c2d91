// Turns CUDA's return codes into an exception, which the engine turns into a status at its C boundary.
#pragma once

#include <cuda_runtime.h>

namespace gmine
{

struct cuda_failure {
    cudaError_t code;
    const char *action; // Completes "while ...".
};

inline void check(cudaError_t code, const char *action)
{
    if (code != cudaSuccess) {
        (void)cudaGetLastError(); // Or the next launch would be blamed for it.
        throw cuda_failure{code, action};
    }
}

inline void check_launch()
{
    check(cudaGetLastError(), "starting a kernel");
}

inline void synchronize(cudaStream_t stream)
{
    check(cudaStreamSynchronize(stream), "waiting for the GPU");
}

} // namespace gmine
