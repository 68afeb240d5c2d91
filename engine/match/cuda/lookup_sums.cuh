// Sums a plan's last level where each candidate is only looked up in one pair table.
//
// Finding a candidate's match and table costs several times more than the lookup, so a lane takes a chunk of
// four candidates from one list, and waits for their slots together.
#pragma once

#include "engine/match/plan_steps.h"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/cuda/balance/list_spread.cuh"

namespace gmine
{

// The whole warp makes every call, and each lane brings one match and its list.
class warp_lookup_sums
{
    static constexpr unsigned chunk_size = 4;

public:
    __device__ warp_lookup_sums(const plan_inputs &in, const partial_match &match, unsigned level,
                                candidate_list list, count128 weight)
        : in_(in), match_(match), rule_(match.plan->steps[level]),
          set_(match.plan->sets[lowest_one(match.plan->lookups_at[level])]),
          chunks_(list.items, divide_up(list.length, chunk_size), chunk_size), weight_(weight),
          list_end_(word_number(list.items + list.length)), tests_(list.tests),
          table_(list.length ? pair_table_of(&in.tables, *vertex_at(&match, lowest_one(set_.rule.sources)))
                             : pair_table{})
    {
    }

    __device__ uint64_t chunk_count() const { return chunks_.total(); }

    // Each lane gives the sum of one of the 32 chunks from `position`, whoever brought it.
    __device__ count128 sum_at(uint64_t position) const
    {
        unsigned owner = chunks_.owner_at(position);
        const uint32_t *address = chunks_.address_at(position, owner);
        uint32_t left = from_lane(list_end_, owner) - word_number(address);
        unsigned count = position + lane_id() < chunks_.total() ? min_u32(left, chunk_size) : 0;
        uint32_t items[chunk_size];
#pragma unroll
        for (unsigned i = 0; i < chunk_size; i++) {
            items[i] = i < count ? address[i] : 0;
        }
        unsigned fitting = keep_fitting(owner, address, items, low_bits(count));
        count128 choices =
            choices_for({from_lane(table_.slots, owner), from_lane(table_.size, owner)}, items, fitting);
        count128 weight = from_lane(weight_, owner);
        return choices ? count_multiply(weight, choices) : 0;
    }

private:
    // It wraps, but differences within a list are right.
    __device__ static uint32_t word_number(const uint32_t *address)
    {
        return reinterpret_cast<uintptr_t>(address) / sizeof *address;
    }

    __device__ unsigned keep_fitting(unsigned owner, const uint32_t *address,
                                     const uint32_t (&items)[chunk_size], unsigned fitting) const
    {
        partial_match match = match_;
        match.lanes = from_lane(match_.lanes, owner);
        unsigned tests = from_lane(tests_, owner);
        for (unsigned left = rule_.distinct; left; left &= left - 1) {
            uint32_t placed = *vertex_at(&match, lowest_one(left));
#pragma unroll
            for (unsigned i = 0; i < chunk_size; i++) {
                fitting &= items[i] == placed ? ~(1U << i) : ~0U;
            }
        }
        for (unsigned left = tests ? fitting : 0; left; left &= left - 1) {
            unsigned i = lowest_one(left);
            fitting ^= unsigned{!passes_tests(&in_, &match, &rule_, tests, address[i])} << i;
        }
        __syncwarp();
        return fitting;
    }

    __device__ count128 choices_for(pair_table table, const uint32_t (&items)[chunk_size],
                                    unsigned fitting) const
    {
        uint32_t slots[chunk_size];
        uint4 firsts[chunk_size];
#pragma unroll
        for (unsigned i = 0; i < chunk_size; i++) {
            slots[i] = first_pair_slot(table, in_.graph.vertex_count, items[i]);
            firsts[i] =
                fitting >> i & 1U ? two_pair_slots(table, slots[i]) : uint4{NO_VERTEX, 0, NO_VERTEX, 0};
        }
        uint32_t sizes[chunk_size];
        uint64_t singles = 0;
#pragma unroll
        for (unsigned i = 0; i < chunk_size; i++) {
            sizes[i] = pair_table_find_from(table, items[i], slots[i], firsts[i]);
            singles += sizes[i] - min_u32(sizes[i], set_.taken);
        }
        __syncwarp();
        if (set_.multiplicity == 1) {
            return singles;
        }
        count128 choices = 0;
#pragma unroll
        for (unsigned i = 0; i < chunk_size; i++) {
            choices = count_add(choices, times_choices(1, &set_, sizes[i]));
        }
        return choices;
    }

    const plan_inputs &in_;
    const partial_match &match_;
    const candidate_rule &rule_;
    const plan_set &set_;
    list_spread chunks_;
    count128 weight_;
    uint32_t list_end_;
    unsigned tests_;
    pair_table table_;
};

// This lane's part of the sum. Not inlined: among the search's registers, its own would go to memory.
template <unsigned KNOWN>
__device__ __noinline__ count128 sum_lookups(const plan_inputs &in, partial_match match, unsigned level,
                                             candidate_list list, count128 weight, task_queue queue)
{
    constexpr unsigned chunks_between_polls = 1 << 13;
    match.known = KNOWN; // The caller's constant does not reach a function that is not inlined.
    warp_lookup_sums sums(in, match, level, list, weight);
    count128 sum = 0;
    for (uint64_t position = 0; position < sums.chunk_count(); position += warp_size) {
        sum = count_add(sum, sums.sum_at(position));
        if ((position + warp_size) % chunks_between_polls == 0 && __any_sync(all_lanes, queue.stopped())) {
            break;
        }
    }
    return sum;
}

} // namespace gmine
