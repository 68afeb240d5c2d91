// Driver calls, fetched through the runtime so that gmine starts on a machine with no driver.
#pragma once

#include <cudaTypedefs.h>

#include "prims/cuda/cuda_check.cuh"

namespace gmine
{

struct driver_calls {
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
    template <class Function>
    static void fetch(const char *name, Function &function)
    {
        constexpr unsigned interface_version = 12000;
        cudaDriverEntryPointQueryResult found{};
        void *address = nullptr;
        const char *action = "looking up a driver call";
        check(cudaGetDriverEntryPointByVersion(name, &address, interface_version, cudaEnableDefault, &found),
              action);
        check(found == cudaDriverEntryPointSuccess ? cudaSuccess : cudaErrorSymbolNotFound, action);
        function = reinterpret_cast<Function>(address);
    }
};

// The driver and the runtime number their errors alike.
inline void check(CUresult code, const char *action)
{
    check(static_cast<cudaError_t>(code), action);
}

} // namespace gmine
