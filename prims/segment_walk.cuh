// Shares the items of many lists evenly among a team, however uneven the lists are.
//
// Idea: each thread brings one list. The lists are laid end to end, and each warp takes an equal stretch, 32
// items at a time, so reads coalesce and every lane has work. A lane finds its list without searching: the
// list ends that fall among the 32 items form a mask, and the ends before the lane are a popcount.
//
// Limits: the lists of one call must hold fewer than 2^31 items together.
#pragma once

#include "integers.h"
#include "team.cuh"

namespace gmine
{

// Lives in shared memory, one for each team.
template <unsigned THREADS>
class segment_walk
{
    using team_type = team<THREADS>;
    static constexpr unsigned loads_in_flight = 4;

public:
    // Calls visit(item, owner, address) for every item, where `owner` is the rank of the thread that brought
    // its list. The team is synchronised before the first visit and after the last.
    template <class Visit>
    __device__ void run(const uint32_t *list, uint32_t length, Visit visit)
    {
        uint32_t total = 0;
        uint32_t list_count = lay_out(list, length, total);
        uint32_t stretch = (total + THREADS - 1) / THREADS * warp_size;
        uint32_t position = team_type::warp() * stretch;
        uint32_t end = min_u32(total, position + stretch);
        uint32_t current = team_type::is_warp || position >= end ? 0 : list_at(position, list_count);
        for (; position < end; position += loads_in_flight * warp_size) {
            if (min_u32(ends_[current] - 1, end) >= position + loads_in_flight * warp_size) {
                walk_one_list(current, position, visit);
            } else {
                walk_many_lists(current, list_count, position, end, visit);
            }
        }
        team_type::sync();
    }

private:
    // Packs the lists that are not empty, and returns their number.
    __device__ uint32_t lay_out(const uint32_t *list, uint32_t length, uint32_t &total)
    {
        uint32_t start = 0;
        uint32_t place = 0;
        uint32_t list_count = 0;
        if constexpr (team_type::is_warp) {
            unsigned filled = __ballot_sync(all_lanes, length != 0);
            start = scan_.exclusive_sum(length, total);
            place = __popc(filled & lanes_below());
            list_count = __popc(filled);
        } else {
            uint64_t totals = 0;
            uint64_t before = scan_.exclusive_sum(length ? uint64_t{1} << 32 | length : 0, totals);
            start = static_cast<uint32_t>(before);
            place = before >> 32;
            total = static_cast<uint32_t>(totals);
            list_count = totals >> 32;
        }
        if (length) {
            origins_[place] = list - start;
            ends_[place] = start + length;
            owners_[place] = team_type::rank();
        }
        if (team_type::rank() == 0) {
            ends_[list_count] = UINT32_MAX;
        }
        team_type::sync();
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
        const uint32_t *address = origins_[current] + position + lane_id();
        uint32_t items[loads_in_flight];
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            items[i] = __ldg(address + size_t{i} * warp_size);
        }
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            visit(items[i], owners_[current], address + size_t{i} * warp_size);
        }
    }

    template <class Visit>
    __device__ void walk_many_lists(uint32_t &current, uint32_t list_count, uint32_t position, uint32_t end,
                                    Visit &visit) const
    {
        uint32_t items[loads_in_flight] = {};
        uint32_t places[loads_in_flight] = {};
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            uint32_t first = position + i * warp_size;
            if (first >= end) {
                break;
            }
            uint32_t last_lane = ends_[min_u32(current + lane_id(), list_count)] - first - 1;
            unsigned list_ends = __reduce_or_sync(all_lanes, last_lane < warp_size ? 1U << last_lane : 0);
            places[i] = current + __popc(list_ends & lanes_below());
            current += __popc(list_ends);
            if (first + lane_id() < end) {
                items[i] = __ldg(origins_[places[i]] + first + lane_id());
            }
        }
#pragma unroll
        for (unsigned i = 0; i < loads_in_flight; i++) {
            uint32_t mine = position + i * warp_size + lane_id();
            if (mine < end) {
                visit(items[i], owners_[places[i]], origins_[places[i]] + mine);
            }
        }
    }

    const uint32_t *origins_[THREADS]; // Where position 0 would lie, for each list.
    uint32_t ends_[THREADS + 1];
    uint16_t owners_[THREADS];
    team_scan<THREADS, cuda::std::conditional_t<team_type::is_warp, uint32_t, uint64_t>> scan_;
};

} // namespace gmine
