// CUDA loads a file's kernels when the first is used, which takes up to two milliseconds. The files that
// serve short jobs declare an early_module, and are loaded while the first graph is read and built.
#pragma once

#include <cuda_runtime.h>

namespace gmine
{

// Only as a constant at namespace scope.
class early_module
{
public:
    template <class Kernel>
    explicit early_module(Kernel *any_kernel) noexcept
        : kernel_(reinterpret_cast<const void *>(any_kernel)), previous_(last)
    {
        last = this;
    }

    // A failure shows again when the kernel is used.
    static void load_all() noexcept
    {
        for (const early_module *module = last; module; module = module->previous_) {
            cudaFuncAttributes attributes{};
            (void)cudaFuncGetAttributes(&attributes, module->kernel_);
        }
    }

private:
    static inline const early_module *last = nullptr;
    const void *kernel_;
    const early_module *previous_;
};

} // namespace gmine
