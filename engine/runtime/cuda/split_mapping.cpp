#include "engine/runtime/cuda/split_mapping.cuh"

#include "prims/integers.h"

namespace gmine
{
namespace
{

int attribute(const cuda_device &device, CUdevice_attribute which)
{
    int value = 0;
    return device.driver.get_attribute(&value, which, device.index) == CUDA_SUCCESS ? value : 0;
}

CUmemAllocationProp pages_on(const cuda_device &device, CUmemLocationType type)
{
    CUmemAllocationProp pages{};
    pages.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    pages.location.type = type;
    // A machine without NUMA reports node -1.
    pages.location.id = type == CU_MEM_LOCATION_TYPE_DEVICE
                            ? device.index
                            : std::max(0, attribute(device, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID));
    return pages;
}

void map_pages(const cuda_device &device, CUmemLocationType type, CUdeviceptr start, uint64_t bytes)
{
    if (!bytes) {
        return;
    }
    CUmemAllocationProp pages = pages_on(device, type);
    CUmemGenericAllocationHandle handle = 0;
    check(device.driver.create_pages(&handle, bytes, &pages, 0), "taking pages for combined mode");
    CUresult mapped = device.driver.map(start, bytes, 0, handle, 0);
    (void)device.driver.release_pages(handle); // The mapping keeps them.
    check(mapped, "mapping pages for combined mode");
}

} // namespace

uint64_t split_mapping_granularity(const cuda_device &device)
{
    if (!attribute(device, CU_DEVICE_ATTRIBUTE_HOST_NUMA_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED)) {
        return 0;
    }
    uint64_t coarsest = 0;
    for (CUmemLocationType type : {CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_LOCATION_TYPE_HOST_NUMA}) {
        CUmemAllocationProp pages = pages_on(device, type);
        size_t granularity = 0;
        if (device.driver.get_granularity(&granularity, &pages, CU_MEM_ALLOC_GRANULARITY_MINIMUM)) {
            return 0;
        }
        coarsest = max_u64(coarsest, granularity);
    }
    return coarsest;
}

void *map_split_range(const cuda_device &device, uint64_t host_bytes, uint64_t device_bytes)
{
    CUdeviceptr start = 0;
    check(device.driver.reserve_addresses(&start, host_bytes + device_bytes, 0, 0, 0), "reserving addresses");
    void *range = reinterpret_cast<void *>(start); // NOLINT(performance-no-int-to-ptr): the driver's type.
    try {
        map_pages(device, CU_MEM_LOCATION_TYPE_HOST_NUMA, start, host_bytes);
        map_pages(device, CU_MEM_LOCATION_TYPE_DEVICE, start + host_bytes, device_bytes);
        CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device.index},
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        check(device.driver.set_access(start, host_bytes + device_bytes, &access, 1),
              "opening pages to the GPU");
    } catch (...) {
        unmap_split_range(device, range, host_bytes, device_bytes);
        throw;
    }
    return range;
}

void unmap_split_range(const cuda_device &device, void *start, uint64_t host_bytes,
                       uint64_t device_bytes) noexcept
{
    auto address = reinterpret_cast<CUdeviceptr>(start);
    if (host_bytes) {
        (void)device.driver.unmap(address, host_bytes);
    }
    if (device_bytes) {
        (void)device.driver.unmap(address + host_bytes, device_bytes);
    }
    (void)device.driver.free_addresses(address, host_bytes + device_bytes);
}

} // namespace gmine
