// Scans and reductions of any type over a thread group.
#pragma once

#include <cub/block/block_scan.cuh>
#include <cub/warp/warp_scan.cuh>
#include <cuda/std/functional>

#include "prims/cuda/thread_group.cuh"

namespace gmine
{

// Lives in shared memory. Synchronise the group between two uses.
template <unsigned THREADS, class T>
class group_scan
{
    using algorithm = cuda::std::conditional_t<thread_group<THREADS>::is_warp, cub::WarpScan<T>,
                                               cub::BlockScan<T, THREADS, cub::BLOCK_SCAN_WARP_SCANS>>;

public:
    __device__ T exclusive_sum(T value, T &total)
    {
        T before;
        algorithm(storage_).ExclusiveSum(value, before, total);
        return before;
    }

    // Every thread gets the total, so this is the group's reduction too.
    template <class Combine>
    __device__ T inclusive(T value, Combine combine, T &total)
    {
        T so_far;
        algorithm(storage_).InclusiveScan(value, so_far, combine, total);
        return so_far;
    }

    template <class Combine>
    __device__ T reduce(T value, Combine combine)
    {
        T total;
        inclusive(value, combine, total);
        return total;
    }

    __device__ T sum(T value) { return reduce(value, cuda::std::plus<>{}); }

private:
    typename algorithm::TempStorage storage_;
};

} // namespace gmine
