// Tests the candidates of a warp's lists that only the hub bitmap need be asked about.
//
// The last levels of a plan meet nearly all of its candidates. Laying their lists end to end costs many times
// more than such a test, so the hubs, which end every list, are taken off first, in plainer ways. These keep
// the warp's reads of the bitmap within a few rows.
#pragma once

#include "engine/match/plan_steps.h"
#include "prims/cuda/balance/list_spread.cuh"

namespace gmine
{

// The whole warp makes every call, and each lane brings one list.
class warp_hub_tests
{
public:
    // `level` is the last that the match has placed.
    __device__ warp_hub_tests(const plan_inputs &in, const partial_match &match, unsigned level,
                              candidate_list &list)
        : hubs_(in.hubs), list_(list), tests_(hub_tests_of(&match, in.hubs.first_vertex, list.tests)),
          is_shared_(list.tests >> level)
    {
    }

    // Shortens the list, and returns how many of the items that it took off pass their tests.
    __device__ uint32_t take_and_count()
    {
        uint32_t count = list_.tests ? 0 : list_.length;
        list_.length -= count;
        count += count_side_by_side();
        return count + count_one_by_one();
    }

    // If all lists are short and hold only hubs, gives a bit for each item that passes.
    __device__ bool try_to_mark(uint64_t &passing) const
    {
        constexpr unsigned most_items = 64;
        if (!__all_sync(all_lanes,
                        !list_.length || (list_.length <= most_items && ends_in_hubs(list_.length)))) {
            return false;
        }
        passing = 0;
        NOT_UNROLLED
        for (uint32_t first = 0; first < list_.length; first += items_at_once) {
            passing |= uint64_t{test_items(first, min_u32(list_.length - first, items_at_once))} << first;
        }
        return true;
    }

private:
    static constexpr unsigned items_at_once = 4;
    static constexpr unsigned fewest_lanes = 4;
    static constexpr unsigned shortest_for_all_lanes = 8;

    __device__ bool ends_in_hubs(uint32_t count) const
    {
        return tests_.apply && list_.length >= count &&
               list_.items[list_.length - count] >= hubs_.first_vertex;
    }

    __device__ unsigned test_items(uint32_t first, unsigned count) const
    {
        unsigned passing = 0;
#pragma unroll
        for (unsigned i = 0; i < items_at_once; i++) {
            uint32_t item = list_.items[first + min_u32(i, count - 1)];
            passing |= (hub_bit(&hubs_, item, tests_.newer) &
                        (tests_.older == tests_.newer ? 1 : hub_bit(&hubs_, tests_.older, item)))
                       << i;
        }
        return passing & low_bits(count);
    }

    // Each lane walks its own list, if that is short, or is of an earlier level and so mostly its neighbours'
    // too.
    __device__ uint32_t count_side_by_side()
    {
        bool suits = is_shared_ || list_.length < shortest_for_all_lanes;
        for (uint32_t count = 0;;) {
            unsigned taken = min_u32(list_.length, items_at_once);
            bool walks = suits && taken && ends_in_hubs(taken);
            if (__popc(__ballot_sync(all_lanes, walks && list_.length >= shortest_for_all_lanes)) <
                fewest_lanes) {
                walks &= list_.length < shortest_for_all_lanes;
                if (!__any_sync(all_lanes, walks)) {
                    return count;
                }
            }
            if (walks) {
                list_.length -= taken;
                count += __popc(test_items(list_.length, taken));
            }
        }
    }

    // The whole warp walks each long list.
    __device__ uint32_t count_one_by_one()
    {
        uint32_t count = 0;
        for (unsigned left = __ballot_sync(all_lanes, ends_in_hubs(shortest_for_all_lanes)); left;
             left &= left - 1) {
            unsigned owner = lowest_one(left);
            const uint32_t *items = from_lane(list_.items, owner);
            uint32_t length = from_lane(list_.length, owner);
            uint32_t newer = from_lane(tests_.newer, owner);
            uint32_t older = from_lane(tests_.older, owner);
            uint32_t found = 0;
            for (unsigned hubs = all_lanes; hubs == all_lanes && length; length -= __popc(hubs)) {
                uint32_t item = lane_id() < length ? items[length - 1 - lane_id()] : 0;
                bool is_hub = lane_id() < length && item >= hubs_.first_vertex;
                found += is_hub ? hub_bit(&hubs_, newer, item) & hub_bit(&hubs_, older, item) : 0;
                hubs = __ballot_sync(all_lanes, is_hub);
            }
            found = sum_of_lanes(found);
            if (lane_id() == owner) {
                count = found;
                list_.length = length;
            }
        }
        return count;
    }

    const hub_bitmap &hubs_;
    candidate_list &list_;
    hub_tests tests_;
    bool is_shared_;
};

} // namespace gmine
