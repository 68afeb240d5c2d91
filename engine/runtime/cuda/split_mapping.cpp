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
    CUmemAllocationProp pages = pages_on(device, type);
    CUmemGenericAllocationHandle handle = 0;
    check(device.driver.create_pages(&handle, bytes, &pages, 0), "taking pages for combined mode");
    CUresult mapped = device.driver.map(start, bytes, 0, handle, 0);
    (void)device.driver.release_pages(handle); // The mapping keeps them.
    check(mapped, "mapping pages for combined mode");
}

void give_back(const cuda_device &device, CUdeviceptr start, uint64_t mapped_bytes, uint64_t bytes) noexcept
{
    if (mapped_bytes) {
        (void)device.driver.unmap(start, mapped_bytes);
    }
    (void)device.driver.free_addresses(start, bytes);
}

// 0 if the driver names none.
uint64_t common_page_bytes(const cuda_device &device)
{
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

// The driver's word is not enough: a container may forbid the system calls that place a page on a NUMA node.
bool maps_host_page(const cuda_device &device, uint64_t page_bytes)
{
    try {
        void *page = map_split_range(device, page_bytes, page_bytes, [](uint64_t /*page*/) { return false; });
        unmap_split_range(device, page, page_bytes);
        return true;
    } catch (const cuda_failure &) {
        return false;
    }
}

} // namespace

uint64_t split_mapping_granularity(cuda_device &device)
{
    if (!device.split_page_bytes) {
        uint64_t page_bytes = common_page_bytes(device);
        device.split_page_bytes = page_bytes && maps_host_page(device, page_bytes) ? page_bytes : 0;
    }
    return *device.split_page_bytes;
}

void *map_split_range(const cuda_device &device, uint64_t bytes, uint64_t page_bytes,
                      const std::function<bool(uint64_t page)> &is_on_device)
{
    CUdeviceptr start = 0;
    check(device.driver.reserve_addresses(&start, bytes, 0, 0, 0), "reserving addresses");
    uint64_t mapped = 0;
    try {
        for (uint64_t end = page_bytes; end <= bytes; end += page_bytes) {
            bool on_device = is_on_device(mapped / page_bytes);
            if (end == bytes || is_on_device(end / page_bytes) != on_device) {
                map_pages(device, on_device ? CU_MEM_LOCATION_TYPE_DEVICE : CU_MEM_LOCATION_TYPE_HOST_NUMA,
                          start + mapped, end - mapped);
                mapped = end;
            }
        }
        CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device.index},
                               CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
        check(device.driver.set_access(start, bytes, &access, 1), "opening pages to the GPU");
    } catch (...) {
        give_back(device, start, mapped, bytes);
        throw;
    }
    return reinterpret_cast<void *>(start); // NOLINT(performance-no-int-to-ptr): the driver's type.
}

void unmap_split_range(const cuda_device &device, void *start, uint64_t bytes) noexcept
{
    give_back(device, reinterpret_cast<CUdeviceptr>(start), bytes, bytes);
}

} // namespace gmine
