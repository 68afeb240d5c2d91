// Driver calls, looked up at run time so that gmine starts on a machine with no driver.
#pragma once

#include <cudaTypedefs.h>
#include <dlfcn.h>

#include "prims/cuda/cuda_check.cuh"

namespace gmine
{

struct driver_calls {
    PFN_cuCtxCreate_v3020 create_context = nullptr;
    PFN_cuCtxDestroy_v4000 destroy_context = nullptr;
    PFN_cuCtxGetCurrent_v4000 get_context = nullptr;
    PFN_cuCtxSetCurrent_v4000 set_context = nullptr;
    PFN_cuDeviceGetAttribute_v2000 get_attribute = nullptr;
    PFN_cuMemGetAllocationGranularity_v10020 get_granularity = nullptr;
    PFN_cuMemAddressReserve_v10020 reserve_addresses = nullptr;
    PFN_cuMemAddressFree_v10020 free_addresses = nullptr;
    PFN_cuMemCreate_v10020 create_pages = nullptr;
    PFN_cuMemRelease_v10020 release_pages = nullptr;
    PFN_cuMemMap_v10020 map = nullptr;
    PFN_cuMemUnmap_v10020 unmap = nullptr;
    PFN_cuMemSetAccess_v10020 set_access = nullptr;

    void fetch_all()
    {
        fetch("cuCtxCreate_v2", create_context);
        fetch("cuCtxDestroy_v2", destroy_context);
        fetch("cuCtxGetCurrent", get_context);
        fetch("cuCtxSetCurrent", set_context);
        fetch("cuDeviceGetAttribute", get_attribute);
        fetch("cuMemGetAllocationGranularity", get_granularity);
        fetch("cuMemAddressReserve", reserve_addresses);
        fetch("cuMemAddressFree", free_addresses);
        fetch("cuMemCreate", create_pages);
        fetch("cuMemRelease", release_pages);
        fetch("cuMemMap", map);
        fetch("cuMemUnmap", unmap);
        fetch("cuMemSetAccess", set_access);
    }

private:
    // An exported name has one signature for good. The runtime's own look-up picks by version, and CUDA 12.4
    // lets no version be named.
    template <class Function>
    static void fetch(const char *name, Function &function)
    {
        static void *const library = dlopen("libcuda.so.1", RTLD_LAZY);
        void *address = library ? dlsym(library, name) : nullptr;
        check(address ? cudaSuccess : cudaErrorSymbolNotFound, "looking up a driver call");
        function = reinterpret_cast<Function>(address);
    }
};

// The driver and the runtime number their errors alike.
inline void check(CUresult code, const char *action)
{
    check(static_cast<cudaError_t>(code), action);
}

} // namespace gmine
