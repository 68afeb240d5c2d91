// Divides the items of many lists evenly among a thread group, however uneven the lists are.
//
// Idea: each thread brings one list. The lists are laid end to end, and each warp takes an equal range, 32
// items at a time, so reads coalesce and every lane has work. A lane finds its list without searching: the
// list ends that fall among the 32 items form a mask, and the ends before the lane are a popcount.
//
// Limits: the lists of one call must hold fewer than 2^31 items together.
#pragma once

#include "prims/cuda/thread_group.cuh"
#include "prims/integers.h"

namespace gmine
{

// Lives in shared memory, one for each thread group.
template <unsigned THREADS, class Item = uint32_t>
class segment_walk
{
    using group = thread_group<THREADS>;
    static constexpr unsigned loads_in_flight = sizeof(Item) > 4 ? 2 : 4;

public:
    static constexpr unsigned items_per_round = loads_in_flight * warp_size;

    // Calls visit(item, owner, address) for every item, where `owner` is the index of the thread that brought
    // its list. The thread group is synchronised before the first visit and after the last.
    template <class Visit>
    __device__ void run(const Item *list, uint32_t length, Visit visit)
    {
        run_with_whole_warps(
            list, length,
            [&](bool exists, Item item, uint32_t owner, const Item *address) {
                if (exists) {
                    visit(item, owner, address);
                }
                // After a loop of atomics, lanes would otherwise go on apart, at several times the cost.
                __syncwarp();
            },
            [](bool /*is_last*/) {});
    }

    // The same for a long visit, whose code then appears once instead of eight times. A kernel that outgrows
    // the instruction cache waits for its code.
    template <class Visit>
    __device__ void run_compactly(const Item *list, uint32_t length, Visit visit)
    {
        for_each_round(
            list, length, [&](uint32_t &current, uint32_t list_count, uint32_t position, uint32_t end) {
                round_items round = load_round(current, list_count, position, end);
#pragma unroll 1
                for (end = min_u32(end, position + items_per_round); position < end; position += warp_size) {
                    if (uint32_t mine = position + lane_id(); mine < end) {
                        visit(round.items[0], owners_[round.places[0]], origins_[round.places[0]] + mine);
                    }
                    __syncwarp();
#pragma unroll
                    for (unsigned i = 1; i < loads_in_flight; i++) {
                        round.items[i - 1] = round.items[i];
                        round.places[i - 1] = round.places[i];
                    }
                }
            });
    }

    // Calls visit(exists, item, owner, address) with all lanes of a warp. Those without an item get zeros,
    // and the owner of some list. They also call after_round(is_last) after each `items_per_round` visits, or
    // fewer.
    template <class Visit, class AfterRound>
    __device__ void run_with_whole_warps(const Item *list, uint32_t length, Visit visit,
                                         AfterRound after_round)
    {
        for_each_round(list, length,
                       [&](uint32_t &current, uint32_t list_count, uint32_t position, uint32_t end) {
                           if (min_u32(ends_[current] - 1, end) >= position + items_per_round) {
                               walk_one_list(current, position, visit);
                           } else {
                               walk_many_lists(current, list_count, position, end, visit);
                           }
                           after_round(position + items_per_round >= end);
                       });
    }

private:
    struct round_items {
        Item items[loads_in_flight];
        uint32_t places[loads_in_flight]; // Of their lists.
    };

    // Calls take(current, list_count, position, end) with each round of this warp's range. `current` is the
    // list at that position, which it must move on.
    template <class Take>
    __device__ void for_each_round(const Item *list, uint32_t length, Take take)
    {
        uint32_t total = 0;
        uint32_t list_count = lay_out(list, length, total);
        uint32_t per_warp = (total + THREADS - 1) / THREADS * warp_size;
        uint32_t position = group::warp() * per_warp;
        uint32_t end = min_u32(total, position + per_warp);
        uint32_t current = group::is_warp || position >= end ? 0 : list_at(position, list_count);
        for (; position < end; position += items_per_round) {
            take(current, list_count, position, end);
        }
        group::sync();
    }

    // Packs the lists that are not empty, and returns their number.
    __device__ uint32_t lay_out(const Item *list, uint32_t length, uint32_t &total)
    {
        unsigned filled = __ballot_sync(all_lanes, length != 0);
        uint32_t start = warp_exclusive_sum(length, total);
        uint32_t place = __popc(filled & lanes_below());
        uint32_t list_count = __popc(filled);
        if constexpr (!group::is_warp) {
            items_.put(total);
            lists_.put(list_count);
            group::sync();
            start += items_.sum_below(warp_id());
            place += lists_.sum_below(warp_id());
            total = items_.sum();
            list_count = lists_.sum();
        }
        if (length) {
            origins_[place] = list - start;
            ends_[place] = start + length;
            owners_[place] = group::thread();
        }
        if (group::thread() == 0) {
            ends_[list_count] = UINT32_MAX;
        }
        group::sync();
        return list_count;
    }

    // Two rounds in which each lane tests one end, the first with a stride.
    __device__ uint32_t list_at(uint32_t position, uint32_t list_count) const
    {
        auto ends_passed = [&](uint32_t index) {
            return __popc(__ballot_sync(all_lanes, ends_[min_u32(index, list_count)] <= position));
        };
        uint32_t coarse = warp_size * ends_passed(warp_size * lane_id() + warp_size - 1);
        return coarse + ends_passed(coarse + lane_id());
    }

    template <class Visit>
    __device__ void walk_one_list(uint32_t current, uint32_t position, Visit &visit) const
    {
        const Item *address = origins_[current] + position + lane_id();
        Item items[loads_in_flight];
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            items[i] = __ldg(address + size_t{i} * warp_size);
        }
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            visit(true, items[i], owners_[current], address + size_t{i} * warp_size);
        }
    }

    __device__ round_items load_round(uint32_t &current, uint32_t list_count, uint32_t position,
                                      uint32_t end) const
    {
        round_items round{};
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            uint32_t first = position + i * warp_size;
            if (first >= end) {
                break;
            }
            uint32_t last_lane = ends_[min_u32(current + lane_id(), list_count)] - first - 1;
            unsigned list_ends = union_of_lanes(last_lane < warp_size ? 1U << last_lane : 0);
            round.places[i] = min_u32(current + __popc(list_ends & lanes_below()), list_count - 1);
            current += __popc(list_ends);
            if (first + lane_id() < end) {
                round.items[i] = __ldg(origins_[round.places[i]] + first + lane_id());
            }
        }
        return round;
    }

    template <class Visit>
    __device__ void walk_many_lists(uint32_t &current, uint32_t list_count, uint32_t position, uint32_t end,
                                    Visit &visit) const
    {
        round_items round = load_round(current, list_count, position, end);
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            uint32_t mine = position + i * warp_size + lane_id();
            if (position + i * warp_size < end) {
                visit(mine < end, round.items[i], owners_[round.places[i]], origins_[round.places[i]] + mine);
            }
        }
    }

    const Item *origins_[THREADS]; // Where position 0 would lie, for each list.
    uint32_t ends_[THREADS + 1];
    uint16_t owners_[THREADS];
    warp_totals<THREADS> items_, lists_;
};

} // namespace gmine
