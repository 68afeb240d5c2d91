// A warp's backtracking search through a plan, 32 partial matches at a time.
//
// Idea: each level holds up to 32 matches, one a lane. Their candidate lists are laid end to end and tested
// 32 items at a time, and the survivors are packed into the next level until that is full. So all lanes run
// the same step of the plan and have work, however short or uneven the lists are.
//
// Work split: a task is a range of the candidates for level 1, which lie end to end for all roots. A costly
// plan cuts each again, by taking only every nth candidate for level 2.
//
// Limits: none on degree. A set that does not fit the warp's scratch is not stored, and its users go back to
// the graph's lists.
#pragma once

#include "engine/match/cuda/hub_tests.cuh"
#include "engine/match/cuda/lookup_sums.cuh"
#include "engine/match/plan_steps.h"
#include "engine/runtime/cuda/tasks.cuh"
#include "prims/cuda/balance/list_spread.cuh"

namespace gmine
{

// How one plan is cut into tasks. Positions are roots if the plan has one level, slots of the pair tables if
// level 1 has an anchor, and otherwise places in the neighbour array.
struct task_shape {
    uint64_t first_position, end_position;
    uint32_t width, slices;
};

struct plan_tasks {
    plan_inputs in;
    const match_plan *plans;
    const task_shape *shapes;
    const uint64_t *first_tasks; // By plan.
    uint32_t plan_count;
    uint32_t *stored;
    uint32_t stored_per_warp;
};

// What a lane remembers of its match at one level.
struct search_frame {
    count128 weight;
    list_spread lists;
    uint64_t lanes;
    uint64_t position;
    unsigned tests;
};

// Where a warp stands in its task. With the frames and the cells, this is all that a paused search keeps.
struct search_place {
    uint64_t first_position, end_position;
    uint32_t plan;
    uint32_t next_root;
    uint32_t slice;
    unsigned depth; // The levels that have a frame.
    bool has_roots;
};

struct search_shared {
    uint32_t cells[MATCH_CELLS];
    uint8_t owners[warp_size];
};

// A sink has begin(plan), take(match, weight) with weight 0 for no match, and wants_pause(rounds). The whole
// warp calls them. One that `only_counts` may get any match with the weights of others, and without its last
// level.
template <class Sink, unsigned KNOWN = 0>
class warp_backtracker
{
    static constexpr unsigned items_between_polls = 1 << 15;

public:
    __device__ warp_backtracker(const plan_tasks &cut, task_queue queue, search_frame *frames,
                                search_shared &shared, Sink &sink)
        : cut_(cut), queue_(queue), frames_(frames), shared_(shared), sink_(sink),
          stored_(cut.stored + uint64_t{cut.stored_per_warp} * warp_in_grid())
    {
    }

    __device__ static uint32_t warp_in_grid()
    {
        return blockIdx.x * thread_group<warp_size>::per_block + warp_id();
    }

    // Returns false if it paused or was stopped, and true once the tasks have run out.
    __device__ bool run(search_place &place)
    {
        for (;;) {
            if (sink_.wants_pause(work_done_) || is_time_to_stop()) {
                return false;
            }
            while (place.depth &&
                   frames_[place.depth - 1].position >= frames_[place.depth - 1].lists.total()) {
                place.depth--;
            }
            if (!place.depth && !place.has_roots && !claim_task(place)) {
                return true;
            }
            plan_ = cut_.plans + place.plan;
            unsigned level = place.depth;
            arrival next = level ? advance(level) : take_roots(place);
            if (__any_sync(all_lanes, next.weight != 0)) {
                enter(place, level, next);
            }
        }
    }

private:
    // A lane's new match at some level. Its weight is 0 if it has none.
    struct arrival {
        count128 weight;
        uint64_t lanes;
    };

    __device__ partial_match match_of(uint64_t lanes) const
    {
        return {plan_, shared_.cells, stored_, lanes, KNOWN};
    }

    __device__ static uint64_t with_my_lane(uint64_t lanes, unsigned level)
    {
        return lanes | uint64_t{lane_id()} << LANE_BITS * level;
    }

    __device__ bool is_time_to_stop()
    {
        if (++work_done_ - last_poll_ >= items_between_polls / warp_size) {
            last_poll_ = work_done_;
            stopped_ |= __any_sync(all_lanes, queue_.stopped());
        }
        return stopped_;
    }

    __device__ const uint64_t *root_starts(const match_plan *plan) const
    {
        return plan->steps[1].anchor == NO_LEVEL ? cut_.in.graph.offsets : cut_.in.tables.starts;
    }

    // The highest vertices go first, because they cost the most.
    __device__ bool claim_task(search_place &place)
    {
        uint64_t task = queue_.claim<warp_size>();
        if (task >= queue_.count) {
            return false;
        }
        place.plan = segment_of(cut_.first_tasks, cut_.plan_count, task);
        task_shape shape = cut_.shapes[place.plan];
        task -= cut_.first_tasks[place.plan];
        place.slice = task % shape.slices;
        place.end_position = shape.end_position - task / shape.slices * shape.width;
        place.first_position =
            place.end_position - min_u64(shape.width, place.end_position - shape.first_position);
        const match_plan *plan = cut_.plans + place.plan;
        place.next_root =
            plan->step_count == 1
                ? place.first_position
                : warp_segment_of(root_starts(plan), cut_.in.graph.vertex_count, place.first_position);
        place.has_roots = true;
        sink_.begin(place.plan);
        return true;
    }

    __device__ arrival take_roots(search_place &place)
    {
        uint64_t root = uint64_t{place.next_root} + lane_id();
        bool exists = root < cut_.in.graph.vertex_count &&
                      (plan_->step_count == 1 ? root : root_starts(plan_)[root]) < place.end_position;
        place.has_roots = __all_sync(all_lanes, exists) && UINT32_MAX - place.next_root > warp_size;
        place.next_root += warp_size;
        __syncwarp();
        shared_.cells[lane_id()] = root;
        __syncwarp();
        return {exists && may_be_root(&cut_.in, plan_, root), with_my_lane(0, 0)};
    }

    // Takes a level's next candidates from the frame before it.
    __device__ arrival advance(unsigned level)
    {
        search_frame frame = frames_[level - 1];
        arrival next{};
        if (level + 1 == plan_->step_count && !plan_->scans_at[level]) {
            finish(frame, level);
        } else {
            next = gather(frame, level);
        }
        frames_[level - 1].position = frame.position;
        return next;
    }

    // A last level that needs no lists is never packed.
    __device__ void finish(search_frame &frame, unsigned level)
    {
        const candidate_rule rule = plan_->steps[level];
        for (; frame.position < frame.lists.total() && !sink_.wants_pause(work_done_) && !is_time_to_stop();
             frame.position += warp_size) {
            spread_item item = frame.lists.item_at(frame.position);
            partial_match match = match_of(with_my_lane(from_lane(frame.lanes, item.owner), level));
            unsigned tests = from_lane(frame.tests, item.owner);
            count128 weight = from_lane(frame.weight, item.owner);
            if (item.exists && may_place(&cut_.in, &match, &rule, tests, item.value)) {
                *vertex_at(&match, level) = item.value;
                weight = times_lookups(&cut_.in, &match, level, weight);
            } else {
                weight = 0;
            }
            sink_.take(match, weight);
        }
    }

    __device__ arrival gather(search_frame &frame, unsigned level)
    {
        const candidate_rule rule = plan_->steps[level];
        unsigned filled = 0;
        __syncwarp();
        while (filled < warp_size && frame.position < frame.lists.total() && !is_time_to_stop()) {
            spread_item item = frame.lists.item_at(frame.position);
            partial_match match = match_of(from_lane(frame.lanes, item.owner));
            unsigned tests = from_lane(frame.tests, item.owner);
            bool fits = item.exists && may_place(&cut_.in, &match, &rule, tests, item.value);
            unsigned fitting = __ballot_sync(all_lanes, fits);
            unsigned column = filled + __popc(fitting & lanes_below());
            if (fits && column < warp_size) {
                shared_.cells[level * warp_size + column] = item.value;
                shared_.owners[column] = item.owner;
            }
            // Those that find the level full are tested again next time.
            unsigned left_over = __ballot_sync(all_lanes, fits && column >= warp_size);
            frame.position += left_over ? lowest_one(left_over) : warp_size;
            filled += __popc(fitting);
        }
        __syncwarp();
        unsigned owner = lane_id() < filled ? shared_.owners[lane_id()] : 0;
        count128 weight = from_lane(frame.weight, owner);
        return {lane_id() < filled ? weight : 0, with_my_lane(from_lane(frame.lanes, owner), level)};
    }

    // Calls visit(item, place) for each item of the lanes' lists that passes its tests, and returns the
    // number that pass up to the end of this lane's list.
    template <class Visit>
    __device__ uint64_t filter_lists(const candidate_rule &rule, uint64_t lanes, candidate_list list,
                                     Visit visit)
    {
        if (!__any_sync(all_lanes, list.length != 0)) {
            return 0;
        }
        list_spread lists(list.items, list.length, 1);
        uint64_t end = 0;
        uint64_t found = 0;
        for (uint64_t position = 0; position < lists.total() && !is_time_to_stop(); position += warp_size) {
            spread_item item = lists.item_at(position);
            partial_match match = match_of(from_lane(lanes, item.owner));
            unsigned tests = from_lane(list.tests, item.owner);
            bool fits = item.exists && passes_tests(&cut_.in, &match, &rule, tests, item.value);
            unsigned fitting = __ballot_sync(all_lanes, fits);
            if (fits) {
                visit(item.value, found + __popc(fitting & lanes_below()));
            }
            found += __popc(fitting);
            end += __popc(fitting & low_bits(lists.items_up_to_mine(position)));
        }
        return end;
    }

    __device__ static uint64_t end_of_lane_before(uint64_t end)
    {
        uint64_t before = __shfl_up_sync(all_lanes, end, 1);
        return lane_id() ? before : 0;
    }

    // Returns the size of this lane's set. If it is stored, those of all lanes lie end to end.
    __device__ uint32_t scan_set(const plan_set &set, unsigned index, unsigned level, const arrival &mine,
                                 candidate_list list)
    {
        partial_match own = match_of(mine.lanes);
        bool is_stored = set.kind == SET_STORED;
        uint32_t *items = set_items(&cut_.in, &own, index);
        uint32_t capacity = is_stored ? cut_.in.set_capacity : 0;
        auto keep = [&](uint32_t item, uint64_t place) {
            if (place < capacity) {
                items[place] = item;
            }
        };
        work_done_ += sum_of_lanes(min_u32(list.length, items_between_polls)) / warp_size;
        warp_hub_tests hub_tests(cut_.in, own, level, list);
        uint32_t counted = is_stored ? 0 : hub_tests.take_and_count();
        uint64_t passing = 0;
        uint64_t end = 0;
        if (is_stored && hub_tests.try_to_mark(passing)) {
            uint32_t total = 0;
            end = warp_exclusive_sum(count_ones(passing), total) + count_ones(passing);
            NOT_UNROLLED
            for (uint64_t place = end - count_ones(passing); passing; passing &= passing - 1) {
                keep(list.items[lowest_one(passing)], place++);
            }
        } else {
            end = filter_lists(set.rule, mine.lanes, list, keep);
        }
        uint64_t start = end_of_lane_before(end);
        if (is_stored) {
            record_set(&cut_.in, &own, index, start, end - start);
            __syncwarp();
            return end - start;
        }
        return mine.weight ? counted + (end - start) - placed_candidates(&cut_.in, &own, &set.rule) : 0;
    }

    // The next level is taken as one more set, so that the code for lists appears once. The search waits
    // mostly for instructions.
    __device__ void enter(search_place &place, unsigned level, arrival mine)
    {
        partial_match match = match_of(mine.lanes);
        mine.weight = times_lookups(&cut_.in, &match, level, mine.weight);
        bool counts_next = Sink::only_counts && plan_->counts_last_step && level + 2 == plan_->step_count;
        for (unsigned left = plan_->scans_at[level] | unsigned{level + 1 < plan_->step_count}
                                                          << MAX_PLAN_SETS;
             left; left &= left - 1) {
            unsigned index = lowest_one(left);
            const plan_set set = index < MAX_PLAN_SETS
                                     ? plan_->sets[index]
                                     : plan_set{plan_->steps[level + 1], SET_SCANNED, 0, 1, 0};
            candidate_list list =
                mine.weight ? list_candidates(&cut_.in, &match, &set.rule) : candidate_list{};
            if (index == MAX_PLAN_SETS && !counts_next) {
                open_next(place, level, mine, list, stride_of(&set.rule));
                return;
            }
            mine.weight = times_choices(mine.weight, &set, scan_set(set, index, level, mine, list));
        }
        sink_.take(match, mine.weight);
    }

    __device__ void open_next(search_place &place, unsigned level, const arrival &mine, candidate_list list,
                              uint32_t stride)
    {
        partial_match match = match_of(mine.lanes);
        if (Sink::only_counts && !(KNOWN & NO_TABLES) && plan_->sums_last_step &&
            level + 2 == plan_->step_count) {
            work_done_ += sum_of_lanes(min_u32(list.length, items_between_polls)) / warp_size;
            sink_.take(match, sum_lookups<KNOWN>(cut_.in, match, level + 1, list, mine.weight, queue_));
            return;
        }
        if (level == 0) {
            keep_task_positions(place, stride, list);
        } else if (level == 1) {
            uint32_t slices = cut_.shapes[place.plan].slices;
            list.items += size_t{place.slice} * stride;
            list.length = list.length > place.slice ? (list.length - place.slice - 1) / slices + 1 : 0;
            stride *= slices;
        }
        frames_[level] = {mine.weight, list_spread(list.items, list.length, stride), mine.lanes, 0,
                          list.tests};
        place.depth = level + 1;
    }

    __device__ void keep_task_positions(const search_place &place, uint32_t stride,
                                        candidate_list &list) const
    {
        if (!list.length) {
            return;
        }
        const plan_inputs &in = cut_.in;
        uint64_t position = stride == 1 ? list.items - in.graph.neighbours
                                        : reinterpret_cast<const pair_slot *>(list.items) - in.tables.slots +
                                              in.tables.first_slot;
        uint64_t first = max_u64(position, place.first_position);
        uint64_t end = min_u64(position + list.length, place.end_position);
        list.items += (first - position) * stride;
        list.length = end - min_u64(first, end);
    }

    const plan_tasks &cut_;
    task_queue queue_;
    search_frame *frames_;
    search_shared &shared_;
    Sink &sink_;
    uint32_t *stored_;
    const match_plan *plan_ = nullptr;
    uint32_t work_done_ = 0; // In rounds of 32 candidates.
    uint32_t last_poll_ = 0;
    bool stopped_ = false;
};

} // namespace gmine
