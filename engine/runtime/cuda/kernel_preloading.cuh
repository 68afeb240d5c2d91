// CUDA loads a file's kernels when the first is used, which takes up to two milliseconds. The files that
// serve short jobs declare a preloaded_kernels, and are loaded while the first graph is read and built.
#pragma once

#include <cuda_runtime.h>

namespace gmine
{

// Only as a constant at namespace scope.
class preloaded_kernels
{
public:
    template <class Kernel>
    explicit preloaded_kernels(Kernel *any_kernel) noexcept
        : kernel_(reinterpret_cast<const void *>(any_kernel)), previous_(last)
    {
        last = this;
    }

    // A failure shows again when the kernel is used.
    static void load_all() noexcept
    {
        for (const preloaded_kernels *module = last; module; module = module->previous_) {
            cudaFuncAttributes attributes{};
            (void)cudaFuncGetAttributes(&attributes, module->kernel_);
        }
    }

private:
    static inline const preloaded_kernels *last = nullptr;
    const void *kernel_;
    const preloaded_kernels *previous_;
};

} // namespace gmine
