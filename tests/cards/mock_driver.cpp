// A libcuda.so.1 that the real runtime finds too old, with the calls that gmine makes itself.
#include <cuda.h>

#include "tests/cards/mock_machine.h"

mock_machine machine;

namespace
{

CUresult hold(int change)
{
    machine.held += change;
    return CUDA_SUCCESS;
}

} // namespace

// NOLINTBEGIN(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
extern "C" {

CUresult cuDriverGetVersion(int *version)
{
    *version = 11040;
    return CUDA_SUCCESS;
}

CUresult cuCtxCreate_v2(CUcontext *, unsigned, CUdevice)
{
    machine.contexts_created++;
    return hold(1);
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute, CUdevice)
{
    *value = 1;
    return CUDA_SUCCESS;
}

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *,
                                       CUmemAllocationGranularity_flags)
{
    *bytes = 2 << 20;
    return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *, size_t, const CUmemAllocationProp *pages,
                     unsigned long long)
{
    bool is_forbidden = machine.forbids_host_pages && pages->location.type != CU_MEM_LOCATION_TYPE_DEVICE;
    return is_forbidden ? CUDA_ERROR_INVALID_VALUE : hold(1);
}

// clang-format off
CUresult cuInit(unsigned) { return CUDA_SUCCESS; }
CUresult cuCtxDestroy_v2(CUcontext) { return hold(-1); }
CUresult cuCtxGetCurrent(CUcontext *) { return CUDA_SUCCESS; }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuMemAddressReserve(CUdeviceptr *, size_t, size_t, CUdeviceptr, unsigned long long) { return hold(1); }
CUresult cuMemAddressFree(CUdeviceptr, size_t) { return hold(-1); }
CUresult cuMemRelease(CUmemGenericAllocationHandle) { return hold(-1); }
CUresult cuMemMap(CUdeviceptr, size_t, size_t, CUmemGenericAllocationHandle, unsigned long long) { return hold(1); }
CUresult cuMemUnmap(CUdeviceptr, size_t) { return hold(-1); }
CUresult cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc *, size_t) { return CUDA_SUCCESS; }
// clang-format on
}
// NOLINTEND(readability-named-parameter,readability-inconsistent-declaration-parameter-name)
