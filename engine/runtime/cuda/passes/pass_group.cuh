// A thread group that is one block of any size, as passes/group_walk.h describes it.
//
// Work split: lists are given to the warps in turn, but a few long ones are set aside, and then every
// warp takes a slice of each. A plain walk lays a warp's lists end to end. A walk with sums gives a longer
// list the whole warp and a shorter one eight lanes, so that a few shuffles add the sums up.
#pragma once

#include "engine/runtime/cuda/tasks.cuh"
#include "engine/runtime/passes/group_walk.h"
#include "prims/cuda/balance/segment_walk.cuh"

#define GROUP_FUNCTION static __device__ __forceinline__

namespace gmine
{

struct long_list {
    item_list list;
    uint64_t index;
};

constexpr unsigned long_lists_per_warp = 4;

// Lives in shared memory, one for each warp.
struct alignas(16) walk_storage {
    segment_walk<warp_size> walk;
    uint32_t long_lists_ever; // Only the first warp's is used. It is never reset, which saves two barriers.
    uint64_t tags[warp_size];
    long_list long_lists[long_lists_per_warp];
};

struct pass_group {
    count128 totals[GROUP_TOTALS];
    uint64_t *memory;
    uint64_t bytes;
    bool scratch_is_slow;
    uint32_t number;
    walk_storage *storage; // Of all warps.
    uint32_t long_lists_before;
    task_queue queue;
};

GROUP_FUNCTION uint32_t group_thread()
{
    return threadIdx.x;
}

GROUP_FUNCTION uint32_t group_size()
{
    return blockDim.x;
}

GROUP_FUNCTION void group_sync()
{
    __syncthreads();
}

GROUP_FUNCTION bool group_any(bool condition)
{
    return __syncthreads_or(condition);
}

GROUP_FUNCTION bool group_stopped(const pass_group *group)
{
    return group->queue.stopped();
}

GROUP_FUNCTION void group_clear(void *memory, uint64_t bytes)
{
    for (uint64_t i = group_thread(); 16 * i < bytes; i += group_size()) {
        static_cast<uint4 *>(memory)[i] = uint4{};
    }
}

// Over each aligned group of LANES.
template <unsigned LANES>
GROUP_FUNCTION uint64_t lanes_sum(uint64_t value)
{
#pragma unroll
    for (int distance = LANES / 2; distance; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

GROUP_FUNCTION void group_add_to(uint64_t *counter, uint64_t amount)
{
    amount = lanes_sum<warp_size>(amount);
    if (lane_id() == 0 && amount) {
        atomic_add_u64(counter, amount);
    }
}

GROUP_FUNCTION uint32_t scratch_add(uint32_t *count, uint32_t amount)
{
    return atomicAdd(count, amount);
}

// By halves, because shared memory has no 64-bit addition. The amount must fit the lower.
GROUP_FUNCTION void scratch_add_wide(uint64_t *sum, uint64_t amount)
{
    auto *halves = reinterpret_cast<uint32_t *>(sum);
    auto low = static_cast<uint32_t>(amount);
    if (low && atomicAdd(halves, low) + low < low) {
        atomicAdd(halves + 1, 1);
    }
}

GROUP_FUNCTION uint64_t scratch_claim(uint64_t *word, uint64_t value)
{
    return atomicCAS(reinterpret_cast<unsigned long long *>(word), 0, value);
}

GROUP_FUNCTION void scratch_set_bit(uint64_t *words, uint32_t bit)
{
    atomicOr(reinterpret_cast<uint32_t *>(words) + bit / 32, 1U << bit % 32);
}

GROUP_FUNCTION long_list &long_list_at(const pass_group *group, uint32_t place)
{
    return group->storage[place / long_lists_per_warp].long_lists[place % long_lists_per_warp];
}

// Returns the list, or an empty one if it has been set aside.
GROUP_FUNCTION long_list open_or_set_aside(const pass_group *group, const pass_task *task, uint64_t index,
                                           list_opener open, uint32_t shortest_slice)
{
    constexpr uint32_t shortest_long_list = 64;
    unsigned warps = group_size() / warp_size;
    long_list opened{open(task, index), index};
    if (warps > 1 && opened.list.length > shortest_long_list + shortest_slice * warps) {
        uint32_t place = atomicAdd(&group->storage->long_lists_ever, 1) - group->long_lists_before;
        if (place < warps * long_lists_per_warp) {
            long_list_at(group, place) = opened;
            opened.list.length = 0;
        }
    }
    return opened;
}

GROUP_FUNCTION long_list own_slice(const pass_group *group, uint32_t place)
{
    long_list slice = long_list_at(group, place);
    uint32_t most = (slice.list.length - 1) / (group_size() / warp_size) + 1;
    uint32_t first = min_u64(uint64_t{most} * warp_id(), slice.list.length);
    slice.list.items += first;
    slice.list.length = min_u32(most, slice.list.length - first);
    return slice;
}

// Calls walk(index, list) with whole warps. Lanes with no list bring an empty one. One loop serves the lists
// and the slices, so that the walk is compiled once.
template <class Walk>
GROUP_FUNCTION void distribute_lists(pass_group *group, const pass_task *task, uint64_t count,
                                     list_opener open, unsigned turn, uint32_t shortest_slice, Walk walk)
{
    constexpr unsigned rounds_between_polls = 16;
    unsigned warps = group_size() / warp_size;
#pragma unroll 1
    for (unsigned slicing = 0; slicing < min_u32(warps, 2); slicing++) {
        if (slicing) {
            group_sync();
            uint32_t set_aside = group->storage->long_lists_ever - group->long_lists_before;
            group->long_lists_before += set_aside;
            count = min_u32(set_aside, warps * long_lists_per_warp);
        }
        uint64_t stride = slicing ? 1 : warps;
        unsigned rounds = 0;
        for (uint64_t first = slicing ? 0 : warp_id(); first < count; first += warp_size * stride) {
            if (++rounds % rounds_between_polls == 0 && __any_sync(all_lanes, group_stopped(group))) {
                break;
            }
            uint64_t index = first + turn * stride;
            long_list own{};
            if (index < count) {
                own = slicing ? own_slice(group, index)
                              : open_or_set_aside(group, task, index, open, shortest_slice);
            }
            walk(own.index, own.list);
        }
    }
}

// Longer lists are cut, which keeps a segment walk within its limit and lets it hear a request to stop.
constexpr uint32_t longest_piece = 1 << 14;

GROUP_FUNCTION void group_walk(pass_group *group, pass_task *task, uint64_t count, list_opener open,
                               item_visitor visit)
{
    constexpr uint32_t shortest_slice = 8;
    walk_storage &storage = group->storage[warp_id()];
    distribute_lists(
        group, task, count, open, lane_id(), shortest_slice, [&](uint64_t /*index*/, item_list list) {
            storage.tags[lane_id()] = list.tag;
            do {
                uint32_t length = min_u32(list.length, longest_piece);
                storage.walk.run_compactly(list.items, length,
                                           [&](uint32_t value, uint32_t owner, const uint32_t *address) {
                                               visit(task, {value, address, storage.tags[owner], nullptr});
                                           });
                list.items += length;
                list.length -= length;
            } while (__any_sync(all_lanes, list.length != 0) && !__any_sync(all_lanes, group_stopped(group)));
        });
}

// Each group of LANES walks the lists of those of its lanes that are chosen, and leaves them their sums.
template <unsigned LANES>
GROUP_FUNCTION void sum_lists(const pass_group *group, pass_task *task, item_list own, bool chosen,
                              item_visitor visit, unsigned sum_count, uint64_t *own_sums)
{
    unsigned waiting = __ballot_sync(all_lanes, chosen) & low_bits(LANES) << lane_id() / LANES * LANES;
    for (; __any_sync(all_lanes, waiting != 0); waiting &= waiting - 1) {
        int owner = __ffs(static_cast<int>(waiting)) - 1;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): shuffles move only numbers.
        const auto *items = reinterpret_cast<const uint32_t *>(
            __shfl_sync(all_lanes, reinterpret_cast<uint64_t>(own.items), owner));
        uint64_t tag = __shfl_sync(all_lanes, own.tag, owner);
        uint32_t length = __shfl_sync(all_lanes, own.length, owner);
        length = waiting && (length < longest_piece || !group_stopped(group)) ? length : 0;
        uint64_t sums[MAX_LIST_SUMS] = {};
        for (uint64_t i = lane_id() % LANES; i < length; i += LANES) {
            visit(task, {__ldg(items + i), items + i, tag, sums});
        }
#pragma unroll
        for (unsigned i = 0; i < MAX_LIST_SUMS; i++) {
            if (i < sum_count) {
                uint64_t sum = lanes_sum<LANES>(sums[i]);
                own_sums[i] = static_cast<int>(lane_id()) == owner ? sum : own_sums[i];
            }
        }
    }
}

GROUP_FUNCTION void group_walk_and_sum(pass_group *group, pass_task *task, uint64_t count, list_opener open,
                                       item_visitor visit, unsigned sum_count, list_closer close)
{
    constexpr unsigned few_lanes = 8;
    constexpr uint32_t longest_for_few = 96;
    // Consecutive turns go to different groups.
    unsigned turn = lane_id() % few_lanes * (warp_size / few_lanes) + lane_id() / few_lanes;
    distribute_lists(group, task, count, open, turn, warp_size, [&](uint64_t index, item_list list) {
        uint64_t sums[MAX_LIST_SUMS] = {};
        bool is_long = list.length > longest_for_few;
        sum_lists<warp_size>(group, task, list, is_long, visit, sum_count, sums);
        sum_lists<few_lanes>(group, task, list, list.length && !is_long, visit, sum_count, sums);
        if (list.length) {
            close(task, index, sums);
        }
    });
}

} // namespace gmine

// The passes are C, and know no namespaces.
using gmine::pass_group, gmine::group_thread, gmine::group_size, gmine::group_sync, gmine::group_stopped,
    gmine::group_clear, gmine::group_add_to, gmine::group_walk, gmine::group_walk_and_sum;
using gmine::scratch_add, gmine::scratch_add_wide, gmine::scratch_claim, gmine::scratch_set_bit,
    gmine::group_any;
