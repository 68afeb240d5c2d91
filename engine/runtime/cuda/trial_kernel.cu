#include "engine/runtime/cuda/trial_kernel.cuh"

namespace gmine
{
namespace
{

__global__ void do_nothing() {}

} // namespace

cudaError_t run_trial_kernel(cudaStream_t stream)
{
    cudaError_t code = cudaLaunchKernel(reinterpret_cast<const void *>(do_nothing), 1, 1, nullptr, 0, stream);
    return code ? code : cudaStreamSynchronize(stream);
}

std::vector<int> built_architectures()
{
#ifdef __NVCC__
    return {__CUDA_ARCH_LIST__};
#else
    return {}; // The linter has no such list.
#endif
}

} // namespace gmine
