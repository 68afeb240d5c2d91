// A crew that is one block of any size, as passes/crew_walk.h describes it.
//
// Work split: lists are dealt out to the warps in turn, since they come in order of length. A plain walk lays
// a warp's lists end to end. A walk with sums gives a long list the whole warp and a short one eight lanes,
// so that a few shuffles add the sums up.
#pragma once

#include "passes/crew_walk.h"
#include "segment_walk.cuh"
#include "tasks.cuh"

#define CREW_FUNCTION static __device__ __forceinline__

namespace gmine
{

// Lives in shared memory, one for each warp.
struct alignas(16) walk_storage {
    segment_walk<warp_size> walk;
    uint64_t tags[warp_size];
};

struct crew {
    count128 totals[CREW_TOTALS];
    uint64_t *memory;
    uint64_t bytes;
    walk_storage *storage;
    task_queue queue;
};

CREW_FUNCTION uint32_t crew_rank()
{
    return threadIdx.x;
}

CREW_FUNCTION uint32_t crew_size()
{
    return blockDim.x;
}

CREW_FUNCTION void crew_sync()
{
    __syncthreads();
}

CREW_FUNCTION bool crew_stopped(const crew *team)
{
    return team->queue.stopped();
}

CREW_FUNCTION void crew_clear(void *memory, uint64_t bytes)
{
    for (uint64_t i = crew_rank(); 16 * i < bytes; i += crew_size()) {
        static_cast<uint4 *>(memory)[i] = uint4{};
    }
}

// Over each aligned group of LANES.
template <unsigned LANES>
CREW_FUNCTION uint64_t group_sum(uint64_t value)
{
#pragma unroll
    for (int distance = LANES / 2; distance; distance /= 2) {
        value += __shfl_xor_sync(all_lanes, value, distance);
    }
    return value;
}

CREW_FUNCTION void crew_add_to(uint64_t *counter, uint64_t amount)
{
    amount = group_sum<warp_size>(amount);
    if (lane_id() == 0 && amount) {
        atomic_add_u64(counter, amount);
    }
}

CREW_FUNCTION uint32_t scratch_add(uint32_t *count, uint32_t amount)
{
    return atomicAdd(count, amount);
}

// By halves, because shared memory has no 64-bit addition. The amount must fit the lower.
CREW_FUNCTION void scratch_add_wide(uint64_t *sum, uint64_t amount)
{
    auto *halves = reinterpret_cast<uint32_t *>(sum);
    auto low = static_cast<uint32_t>(amount);
    if (low && atomicAdd(halves, low) + low < low) {
        atomicAdd(halves + 1, 1);
    }
}

CREW_FUNCTION void scratch_set_bit(uint64_t *words, uint32_t bit)
{
    atomicOr(reinterpret_cast<uint32_t *>(words) + bit / 32, 1U << bit % 32);
}

CREW_FUNCTION uint32_t scratch_claim(uint32_t *word, uint32_t value)
{
    return atomicCAS(word, 0, value);
}

// Calls walk(index, list) with whole warps. Lanes with no list bring an empty one.
template <class Walk>
CREW_FUNCTION void deal_lists(const crew *team, const pass_task *task, uint64_t count, list_opener open,
                              unsigned turn, Walk walk)
{
    constexpr unsigned rounds_between_polls = 16;
    unsigned warps = crew_size() / warp_size;
    unsigned rounds = 0;
    for (uint64_t first = warp_id(); first < count; first += crew_size()) {
        if (++rounds % rounds_between_polls == 0 && __any_sync(all_lanes, crew_stopped(team))) {
            return;
        }
        uint64_t index = first + uint64_t{turn} * warps;
        walk(index, index < count ? open(task, index) : list_of(nullptr, 0, 0));
    }
}

// Longer lists are cut, which keeps a segment walk within its limit and lets it hear a request to stop.
constexpr uint32_t longest_piece = 1 << 14;

CREW_FUNCTION void crew_walk(crew *team, pass_task *task, uint64_t count, list_opener open,
                             item_visitor visit)
{
    walk_storage &storage = *team->storage;
    deal_lists(team, task, count, open, lane_id(), [&](uint64_t /*index*/, item_list list) {
        storage.tags[lane_id()] = list.tag;
        do {
            uint32_t length = min_u32(list.length, longest_piece);
            storage.walk.run(list.items, length,
                             [&](uint32_t value, uint32_t owner, const uint32_t *address) {
                                 visit(task, {value, address, storage.tags[owner], nullptr});
                             });
            list.items += length;
            list.length -= length;
        } while (__any_sync(all_lanes, list.length) && !__any_sync(all_lanes, crew_stopped(team)));
    });
}

// Each group of LANES walks the lists of those of its lanes that are chosen, and leaves them their sums.
template <unsigned LANES>
CREW_FUNCTION void sum_lists(const crew *team, pass_task *task, item_list own, bool chosen,
                             item_visitor visit, unsigned sum_count, uint64_t *own_sums)
{
    unsigned waiting = __ballot_sync(all_lanes, chosen) & low_bits(LANES) << lane_id() / LANES * LANES;
    for (; __any_sync(all_lanes, waiting); waiting &= waiting - 1) {
        int owner = __ffs(static_cast<int>(waiting)) - 1;
        // NOLINTNEXTLINE(performance-no-int-to-ptr): shuffles move only numbers.
        const auto *items = reinterpret_cast<const uint32_t *>(
            __shfl_sync(all_lanes, reinterpret_cast<uint64_t>(own.items), owner));
        uint64_t tag = __shfl_sync(all_lanes, own.tag, owner);
        uint32_t length = __shfl_sync(all_lanes, own.length, owner);
        length = waiting && (length < longest_piece || !crew_stopped(team)) ? length : 0;
        uint64_t sums[MAX_LIST_SUMS] = {};
        for (uint64_t i = lane_id() % LANES; i < length; i += LANES) {
            visit(task, {__ldg(items + i), items + i, tag, sums});
        }
#pragma unroll
        for (unsigned i = 0; i < MAX_LIST_SUMS; i++) {
            if (i < sum_count) {
                uint64_t sum = group_sum<LANES>(sums[i]);
                own_sums[i] = static_cast<int>(lane_id()) == owner ? sum : own_sums[i];
            }
        }
    }
}

CREW_FUNCTION void crew_walk_and_sum(crew *team, pass_task *task, uint64_t count, list_opener open,
                                     item_visitor visit, unsigned sum_count, list_closer close)
{
    constexpr unsigned few_lanes = 8;
    constexpr uint32_t longest_for_few = 96;
    // Consecutive turns go to different groups.
    unsigned turn = lane_id() % few_lanes * (warp_size / few_lanes) + lane_id() / few_lanes;
    deal_lists(team, task, count, open, turn, [&](uint64_t index, item_list list) {
        uint64_t sums[MAX_LIST_SUMS] = {};
        bool is_long = list.length > longest_for_few;
        sum_lists<warp_size>(team, task, list, is_long, visit, sum_count, sums);
        sum_lists<few_lanes>(team, task, list, list.length && !is_long, visit, sum_count, sums);
        if (list.length) {
            close(task, index, sums);
        }
    });
}

} // namespace gmine

// The passes are C, and know no namespaces.
using gmine::crew, gmine::crew_rank, gmine::crew_size, gmine::crew_sync, gmine::crew_stopped,
    gmine::crew_clear, gmine::crew_add_to, gmine::crew_walk, gmine::crew_walk_and_sum;
using gmine::scratch_add, gmine::scratch_add_wide, gmine::scratch_set_bit, gmine::scratch_claim;
