// A kernel that does nothing. It is compiled as all others are, so it runs on a card just if they do.
#pragma once

#include <vector>

#include "prims/cuda/cuda_check.cuh"

namespace gmine
{

// Waits for it.
cudaError_t run_trial_kernel(cudaStream_t stream);

// As nvcc numbers them: 750 is compute capability 7.5.
std::vector<int> built_architectures();

} // namespace gmine
